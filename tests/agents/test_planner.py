import copy
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from talkers import Said, Shouted, Talker, play, run

from rts_agents.planner import (
    Act,
    Manager,
    Memory,
    Parallel,
    Planner,
    Sequential,
    Spawn,
    Subgoal,
    Wait,
    alternative,
    daemon,
)


@pytest.fixture
def m():
    return Talker()


def test_memory_finds_elements_by_class_and_base_class_oldest_first():
    memory = Memory()
    assert (memory.first(Said), memory.has(Said)) == (None, False)
    memory.add(Said("a"))
    memory.add(Shouted("b"))
    assert memory.all(Said) == (Said("a"), Shouted("b"))
    assert (memory.first(Said), memory.first(Shouted)) == (Said("a"), Shouted("b"))
    memory.replace(Said("c"))
    assert memory.all(object) == (Said("c"),)
    assert not memory.has(Shouted)


def test_memory_removes_by_identity_and_allows_it_in_a_loop():
    memory, kept = Memory(), Said("a")
    for element in (Said("a"), Said("a"), kept, Said("a")):
        memory.add(element)
    for element in memory.all(Said):
        if element is not kept:
            memory.remove(element)
    assert [id(element) for element in memory.all(Said)] == [id(kept)]


def test_sequential_runs_until_it_waits_and_resumes_there(m):
    step = Sequential(m.say("a"), m.say("b"), Wait(m.sees, "x"), m.say("c"))
    assert run(m, step, "", "", "x", "x") == ["a b", "", "c ok", ""]


@pytest.mark.parametrize(
    ("result", "said"), [(None, "a ok"), (True, "a ok"), (False, "a"), (np.False_, "a")]
)
def test_an_act_that_returns_false_fails_its_sequence(m, result, said):
    assert run(m, Act(m.speak, "a", result), "", "") == [said, ""]


def test_empty_behaviours_succeed(m):
    assert run(m, Sequential(Sequential(), Parallel()), "") == ["ok"]


def test_parallel_prefers_earlier_steps_and_succeeds_with_the_last(m):
    step = Parallel(m.say_on("x", "a"), m.say("b"), m.say("c"))
    assert run(m, step, "", "x") == ["b c", "a ok"]


def test_parallel_fails_with_any_step_and_drops_the_rest(m):
    assert run(m, Parallel(m.say_on("x", "a"), m.fumble("b")), "", "x") == ["b", ""]


def test_ignored_failure_is_success(m):
    step = Sequential(Wait(m.sees, "x"), m.fumble("a")).ignore_failure()
    assert run(m, step, "", "x") == ["", "a ok"]


def test_success_test_drops_a_waiting_step(m):
    assert run(m, m.say_on("x", "a").until(m.sees, "y"), "", "xy") == ["", "ok"]


def test_context_condition_fails_a_waiting_step(m):
    step = m.say_on("x", "a").as_long_as(m.sees, "y")
    assert run(m, step, "y", "x", "xy") == ["", "", ""]


def test_conditions_are_watched_between_acts(m):
    step = Sequential(
        Sequential(m.say("a"), m.say("b")).as_long_as(m.is_silent).ignore_failure(),
        Parallel(m.say("c"), m.say("d")).until(m.has_said, "c"),
    )
    assert run(m, step, "") == ["a c ok"]


def test_goal_without_an_applicable_behaviour_fails_at_once(m):
    step = Sequential(Subgoal(m.inapplicable).ignore_failure(), m.say("a"), Subgoal(m.inapplicable))
    assert run(m, step, "") == ["a"]


def test_spawned_goal_outlives_its_creator_and_runs_once(m):
    step = Sequential(Spawn(Subgoal(m.say_on, "x", "child")), m.fumble("parent"))
    assert run(m, step, "", "x", "x") == ["parent", "child", ""]


def test_spawned_goals_start_in_the_same_cycle_and_keep_their_priority(m):
    def twice(word):
        return Sequential(m.say(word), m.say_on("x", word))

    step = Sequential(Spawn(twice("low")), Spawn(twice("high"), priority=1))
    assert run(m, step, "", "x") == ["ok high low", "high low"]


def test_endless_spawning_is_reported():
    class Breeder(Talker):
        @daemon()
        def breed(self):
            return Spawn(Subgoal(self.breed))

    with pytest.raises(RuntimeError, match="keep spawning"):
        Planner([Breeder()]).cycle("")


def test_persistent_goals_run_once_a_cycle_however_they_end(m):
    step = Parallel(Subgoal(m.fumble, "a").persistent(), Subgoal(m.say, "b").persistent())
    assert run(m, step.until(m.sees, "x"), "", "", "x", "") == ["a b", "a b", "ok", ""]


class Chooser(Talker):
    def greet(self, name):
        return self.say(f"plain-{name}") if self.sees("p") else None

    @alternative(greet, specificity=-1)
    def shrug(self, name):
        return self.fumble("shrug")

    @alternative(greet, specificity=1)
    def bow(self, name):
        if not self.sees("b"):
            return None
        seen = self.view
        return self.say_on("x", f"bow-{seen}").as_long_as(self.is_silent)

    @alternative(greet, specificity=2)
    def wave(self, name):
        return Sequential(Wait(self.sees, "x"), self.fumble("wave")) if self.sees("w") else None


@pytest.mark.parametrize(
    ("views", "said"),
    [
        pytest.param(["p"], "plain-al ok", id="arguments"),
        pytest.param(["pbx"], "bow-pbx ok", id="most specific wins"),
        pytest.param(["b", "x"], "bow-b ok", id="precondition binds once"),
        pytest.param(["w", "wxp"], "wave plain-al ok", id="failure tests the others afresh"),
        pytest.param(["wxbp"], "wave plain-al ok", id="lost context tries the next"),
        pytest.param(["wx"], "wave shrug", id="goal fails when all have"),
    ],
)
def test_choice_of_behaviour(views, said):
    m = Chooser()
    assert run(m, Subgoal(m.greet, "al"), *views)[-1] == said


def test_restart_clears_the_failed_list():
    m = Chooser()
    assert run(m, Subgoal(m.greet, "al").persistent(), "wx", "wx") == ["wave shrug"] * 2


class Gambler(Talker):
    @daemon()
    def toss(self):
        return self.say("heads")

    @alternative(toss)
    def tails(self):
        return self.say("tails")


def test_ties_are_broken_by_the_seed():
    def tosses(seed):
        return play(Planner([Gambler()], seed=seed), *[""] * 100)

    assert tosses(1) == tosses(1) != tosses(2)
    assert 35 < tosses(1).count("heads") < 65


class Early(Talker):
    @daemon()
    def low(self):
        return self.say("low")

    @daemon(priority=2)
    def high(self):
        return self.fumble("high")


class Late(Talker):
    @daemon(priority=1)
    def middle(self):
        return self.say("middle")

    @daemon(priority=3)
    def answer(self):
        return Sequential(Wait(self.has_said, "low"), self.say("answer"))


def test_daemons_run_once_a_cycle_by_priority_and_wake_each_other():
    assert play(Planner([Early(), Late()]), "", "") == [
        "high middle low answer",
        "answer high middle low",
    ]


def test_a_manager_can_be_left_out():
    assert play(Planner([Late()]), "") == ["middle"]


def test_subclass_overrides_reranks_and_adds_without_touching_its_base():
    class Improved(Early):
        def high(self):
            return Sequential(self.say("new"), super().high())

        @daemon(priority=5)
        def low(self):
            return super().low()

        @alternative(Early.low, specificity=1)
        def whisper(self):
            return self.say("whisper") if self.sees("w") else None

    assert play(Planner([Improved()]), "", "w") == ["low new high", "whisper new high"]
    assert play(Planner([Early()]), "w") == ["high low"]


def test_subclass_switches_off_an_alternative():
    class Cheat(Gambler):
        def tails(self):
            return None

    assert set(play(Planner([Cheat()]), *[""] * 20)) == {"heads"}


def test_steps_refuse_what_a_copy_would_get_wrong():
    class Loud(Talker):
        def speak(self, word):
            return Act(super().speak, word)

    m = Loud()
    for make in (
        lambda: Wait(lambda: True),
        lambda: Act([].append, 1),
        lambda: m.say("a").until(lambda: True),
        lambda: m.speak("a"),
    ):
        with pytest.raises(TypeError, match="a step takes"):
            make()


def test_a_manager_serves_one_planner(m):
    Planner([m])
    with pytest.raises(ValueError, match="already runs"):
        Planner([m])


def test_a_behaviour_takes_one_decorator():
    with pytest.raises(TypeError, match="only one"):
        daemon()(alternative(Talker.say)(lambda self: None))


def test_tree_shows_where_each_line_stands():
    m = Chooser()
    planner = Planner([m, Gambler()])
    greeting = Subgoal(m.greet, "al").persistent()
    planner.spawn(Parallel(greeting, Wait(m.sees, "z")).until(m.sees, "q"), priority=1)
    play(planner, "b")
    assert planner.tree().splitlines() == [
        "parallel [until sees('q')] [spawned, priority 1]",
        "  Chooser.greet('al') [persistent]",
        "  wait for sees('z')",
        "Gambler.toss() [daemon, priority 0]",
    ]
    play(planner, "w")
    assert planner.tree().splitlines()[1:4] == [
        "  Chooser.greet('al') by wave [persistent]",
        "    sequential, 2 to go",
        "      wait for sees('x')",
    ]
    play(planner, "q")
    assert planner.tree() == "Gambler.toss() [daemon, priority 0]"


def test_decisions_show_the_latest_notes_without_repeats():
    class Diarist(Manager[str]):
        @daemon()
        def write(self):
            self.note(self.view)

    planner = Planner([Diarist(), Talker()])
    play(planner, *"abcdeef")
    notes = [f"  cycle {cycle}: {note}" for cycle, note in zip("23457", "bcdef", strict=True)]
    assert planner.decisions().splitlines() == ["Diarist", *notes, "Talker"]


class Busy(Chooser):
    """Uses every kind of step, with an element shared between the tree and the memory."""

    errands = 0

    @daemon(priority=1)
    def work(self):
        self.errands += 1
        self.note(f"errand {self.errands}")
        token = [self.errands]
        return Parallel(
            Subgoal(self.greet, self.errands).persistent(),
            Sequential(
                Act(self.memory.add, token),
                Wait(self.sees, "b").as_long_as(self.sees, "p").ignore_failure(),
                Spawn(Sequential(self.say_on("w", "late"), Act(self.memory.remove, token))),
            ),
        ).until(self.sees, "q")


VIEWS = st.lists(st.text("pbwxq", max_size=4), max_size=10)


def snapshot(planner):
    return planner.tree(), planner.decisions(), planner.memory.all(object)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda old: pickle.loads(pickle.dumps(old))])
@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 99), past=VIEWS, future=VIEWS)
def test_a_copy_continues_identically_and_independently(clone, seed, past, future):
    original = Planner([Busy(), Gambler()], seed=seed)
    play(original, *past)
    before, twin = snapshot(original), clone(original)
    transcript = play(twin, *future)
    assert snapshot(original) == before
    assert play(original, *future) == transcript
    assert snapshot(original) == snapshot(twin)


def test_the_view_is_not_copied():
    planner = Planner([Gambler()])
    planner.cycle(memoryview(b"cannot be pickled"))
    assert pickle.loads(pickle.dumps(planner)).cycles == 1


def test_the_manual_example_prints_what_it_says(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "planner.md").read_text()
    code, output = re.findall(r"```(?:python|text)\n(.*?)```", manual, re.DOTALL)[:2]
    exec(code, {"__name__": __name__})
    assert capsys.readouterr().out == output
