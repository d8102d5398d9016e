"""Users' files import alike everywhere, and can be unpickled in another process."""

import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import pytest

from rts_agents import PolicyAgent
from rts_gym.arena.agents import ArenaAgent, ask_every
from rts_gym.errors import AgentExitError, InputError, is_bad_input
from rts_gym.game.agents import Agent, Controller
from rts_gym.user_code import import_attribute

BOT = """
import pickle, random
from _helpers import Base

class Bot(Base):
    def owner(self):
        import _helpers
        return _helpers.OWNER

model = pickle.loads(b"c_helpers\\nBase\\n.")
"""
HELPERS = "OWNER = {!r}\nclass Base:\n    def act(self, view): pass"


@pytest.fixture(autouse=True)
def _among_two_submissions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    for owner in "alice", "bob":
        Path(owner).mkdir()
        Path(owner, "my_bot.py").write_text(BOT)
        Path(owner, "_helpers.py").write_text(HELPERS.format(owner))
        Path(owner, "random.py").write_text("raise SystemExit('hid a library')")


def test_each_file_has_its_own_helpers_whenever_it_imports_them():
    alice, bob = (import_attribute(f"{owner}/my_bot.py:Bot")() for owner in ("alice", "bob"))
    assert (alice.owner(), bob.owner()) == ("alice", "bob")
    assert isinstance(bob, import_attribute("bob/my_bot.py:model"))


def test_a_module_in_the_working_folder_needs_no_pythonpath(monkeypatch, tmp_path):
    for owner in "alice", "bob":
        monkeypatch.chdir(tmp_path / owner)
        assert import_attribute("my_bot:Bot")().owner() == owner


@pytest.mark.parametrize("name", ["my bot.v2.py", "random.py", "é@%2E.py"])
def test_any_file_name_will_do_and_an_edit_is_run(name):
    for value in 1, 2:
        Path(name).write_text(f"import random\nvalue = random.choice([{value}])")
        assert import_attribute(f"{name}:value") == value


def test_a_syntax_error_names_its_line():
    Path("alice/_helpers.py").write_text("\n(")
    with pytest.raises(InputError, match=r"_helpers\.py, line 2: SyntaxError"):
        import_attribute("alice/my_bot.py:Bot")


def test_envs_with_such_opponents_are_unpickled_in_a_new_process(monkeypatch):
    opponents = ["alice/my_bot.py:Bot", "bob/my_bot.py:Base"]
    envs = [gym.make("rts_gym:RTS-Micro-v0", opponent=each) for each in opponents]
    monkeypatch.chdir("bob")
    envs.append(gym.make("rts_gym:RTS-Micro-v0", opponent="my_bot:Bot"))
    for env in envs:
        env.reset(seed=0)
    program = (
        "import pickle, sys\n"
        "for env in pickle.load(sys.stdin.buffer):\n"
        "    print(env.step(0 * env.action_space.sample())[1])"
    )
    command = [sys.executable, "-c", program]
    printed = subprocess.check_output(command, input=pickle.dumps(envs), cwd="/").split()
    assert list(map(float, printed)) == [env.step(0 * env.action_space.sample())[1] for env in envs]


class OwnController(Controller):
    def decide(self):
        self.fail()


class OwnAgent(Agent):
    name = "own"

    def __init__(self, fail):
        self.fail = fail

    def controller(self, games, rules):
        controller = OwnController(games, rules)
        controller.fail = self.fail
        return controller


class OwnArenaAgent(ArenaAgent):
    name = "own"

    def __init__(self, fail):
        self.fail = fail

    def join(self, bouts, seat, units):
        ask_every(bouts, seat, 1)
        return self.fail


@pytest.mark.parametrize("fault", [InputError, OSError, SystemExit])
@pytest.mark.parametrize(
    ("kind", "agent"), [("Full", PolicyAgent), ("Full", OwnAgent), ("Micro", OwnArenaAgent)]
)
def test_a_fault_in_any_kind_of_agent_is_not_taken_for_bad_input(kind, agent, fault):
    def fail(*arguments):
        raise fault

    env = gym.make(f"RTS-{kind}-v0", opponent=agent(fail))
    env.reset(seed=0)
    with pytest.raises(AgentExitError if fault is SystemExit else fault) as caught:
        env.step(0 * env.action_space.sample())
    assert not is_bad_input(caught.value)


@pytest.mark.parametrize(("fault", "is_refusal"), [(InputError, True), (OSError, False)])
def test_an_agent_may_refuse_to_join_a_fight(fault, is_refusal):
    class Unwilling(ArenaAgent):
        name = "unwilling"

        def join(self, bouts, seat, units):
            raise fault

    with pytest.raises(fault) as caught:
        gym.make("RTS-Micro-v0", opponent=Unwilling())
    assert is_bad_input(caught.value) == is_refusal
