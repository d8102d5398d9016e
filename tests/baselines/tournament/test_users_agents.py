"""Folders of users' agents, and forfeits."""

from pathlib import Path

import pytest
from clusters import has_ended, wait_for

from rts_baselines.matches import FullGame
from rts_baselines.tournament.entrants import find_entrants
from rts_baselines.tournament.records import Limits

FOCUS_FIRE = """for unit in view.own:
    view.attack(unit, min(view.enemies, key=lambda enemy: enemy.hp))"""
PATIENT, STRICT = Limits(decision_seconds=30), Limits(decision_seconds=0.2)


@pytest.mark.parametrize(
    ("body", "fault", "clues"),
    [
        ("1 / 0", "raised", ['bot.py", line 5, in act', "ZeroDivisionError"]),
        ("raise KeyboardInterrupt", "raised", ["KeyboardInterrupt"]),
        ("input()", "raised", ["EOFError"]),
        ("try: print('hello')\nexcept: pass", "printed", ['bot.py", line 5, in act', "'hello'"]),
        ("os.write(1, b'hello')", "printed", ["'hello'"]),
        ("sys.exit(0)", "exited", ['bot.py", line 5, in act', "SystemExit"]),
        ("os._exit(3)", "exited", ["exit code 3"]),
        ("ctypes.string_at(0)", "exited", ['bot.py", line 5 in act', "Segmentation fault"]),
        ("sum(range(10**15))", "hung", ["0.2 s a decision"]),
    ],
)
def test_a_fault_forfeits_the_game_from_either_seat(fight, enter, capfd, body, fault, clues):
    enter("bot", body)
    standings = fight("class", "kiter", limits=STRICT if fault == "hung" else PATIENT)
    offences = [(each.agent, each.seat, each.fault) for each in standings.offences]
    assert offences == [("bot", 0, fault), ("bot", 1, fault)]
    assert [clue for clue in clues if clue not in standings.offences[0].traceback] == []
    assert [(each.wins, each.forfeits) for each in standings.ranking] == [(2, 0), (0, 2)]
    assert capfd.readouterr().out == ""


def test_a_hung_agent_is_shown_where_and_ends_with_what_it_started(fight, enter):
    start = "open('pid', 'w').write(str(subprocess.Popen(['sleep', '100']).pid))"
    enter(
        "bot",
        "while True:\n    try: time.sleep(9)\n    except: pass",
        f"import subprocess; {start}",
    )
    standings = fight("class", "kiter", limits=Limits(decision_seconds=0.5))
    assert 'bot.py", line 6 in act' in standings.offences[0].traceback
    wait_for(lambda: has_ended(Path("pid").read_text()), seconds=20)


def test_slow_decisions_add_up(fight, enter):
    enter("bot", "time.sleep(0.1)")
    standings = fight("class", "kiter", limits=Limits(game_seconds=0.3))
    assert {each.fault for each in standings.offences} == {"hung"}


def test_compiling_is_off_the_clock(fight, enter):
    top = "from numba.core.compiler_lock import global_compiler_lock"
    enter("bot", "if not view.frame:\n    with global_compiler_lock: time.sleep(0.7)", top)
    assert fight("class", "kiter", limits=Limits(decision_seconds=0.5)).offences == []


def test_a_fault_spoils_no_other_game(fight, enter):
    enter("good", FOCUS_FIRE)
    before = fight("class", "kiter", out="before").games
    enter("vandal", "type(view).attack = None\nos.chdir('/')\n1 / 0")
    enter("wanderer", top="os.chdir('/')")
    after = fight("class", "kiter")
    assert {each.agent for each in after.offences} == {"vandal"}
    assert [game for game in after.games if set(game.agents) == {"good", "kiter"}] == before


def test_each_game_has_a_fresh_module_even_against_a_copy(fight, enter):
    for name in ("twin", "other-twin"):
        enter(
            name,
            "assert view.frame not in seen\nseen.add(view.frame)\n" + FOCUS_FIRE,
            "seen = set()",
        )
    assert fight("class", games=4).offences == []
    assert sorted(path.name for path in Path("class").iterdir()) == ["other-twin.py", "twin.py"]


def test_standard_error_is_free_and_prints_may_be_allowed(fight, enter, capfd):
    enter("warner", "print('careful', file=sys.stderr)\n" + FOCUS_FIRE)
    talker = enter("talker", top="print('loading')")
    assert {each.agent for each in fight("class/warner.py", talker).offences} == {"talker"}
    assert fight("class", limits=Limits(allow_prints=True)).offences == []
    assert not any(word in "".join(capfd.readouterr()) for word in ("careful", "loading"))


def test_which_class_plays_and_files_that_do_not_load(fight, enter):
    enter("_shared", "1 / 0")
    Path("class/heir.py").write_text(
        "from _shared import Bot\nclass Base(Bot): pass\nclass Heir(Base):\n def act(self, view): 0"
    )
    second = "class Second:\n    def act(self, view): 1 / 0"
    enter("undecided", top=second)
    chosen = enter("chosen", top=second)
    chosen.write_text(chosen.read_text() + "agent = Bot()")
    enter("typo", "(")
    enter("sleeper", top="time.sleep(100)")
    standings = fight("class", scenarios=["corsair:1 vs zealot:1"], limits=Limits(game_seconds=1))
    tracebacks = {each.agent: each.traceback for each in standings.offences}
    assert set(tracebacks) == {"undecided", "typo", "sleeper"}
    assert "defines 2 classes" in tracebacks["undecided"]
    assert "SyntaxError" in tracebacks["typo"]
    assert "out of time" in tracebacks["sleeper"]


def test_an_edit_to_an_imported_agent_is_noticed(fight, enter, monkeypatch):
    enter("imported_bot")
    monkeypatch.syspath_prepend("class")
    assert fight("imported_bot:Bot", "kiter").offences == []
    enter("imported_bot", "1 / 0")
    assert len(fight("imported_bot:Bot", "kiter").offences) == 2


def test_a_file_that_changes_midway_stops_the_tournament(fight, enter):
    enter("bot", "open(__file__, 'a').write('#')")
    with pytest.raises(ValueError, match="has changed since the tournament began"):
        fight("class", "kiter")


def test_a_folder_in_the_full_game(fight, enter):
    enter("late", "assert view.tick < 600\nview.make('peasant')")
    Path("class/idle.toml").write_text("format_version = 1\nsteps = []")
    Path("class/wrong.toml").write_text("format_version = 1")
    enter("policy", top="from rts_agents import PolicyAgent\nagent = PolicyAgent(lambda *_: 1 / 0)")
    standings = fight("class", scenarios=None, maps=["small"])
    assert standings.ranking[0][:2] == (1, "idle")
    forfeits = {each.agent: each.forfeits for each in standings.ranking}
    assert forfeits == {"idle": 0, "late": 2, "policy": 4, "wrong": 6}


def test_agents_are_named_by_their_files(enter):
    for name in ("manager", "mine", "_helpers", ".hidden"):
        enter(name)
    Path("class/notes.txt").touch()
    Path("class/run").mkdir()
    Path("class/run/policy.json").touch()
    entrants = find_entrants(["class", "manager", "class/mine.py:Bot"], FullGame())
    names = [entrant.name for entrant in entrants]
    assert names == ["Bot", "class/manager.py", "manager", "mine", "run"]
    assert [entrant.runs_code for entrant in entrants] == [True, True, False, True, False]


@pytest.mark.parametrize("helper", ["_helpers", "tools", "_package/part"])
def test_agents_in_different_folders_each_get_their_own_helpers(fight, enter, helper):
    for owner in ("alice", "bob"):
        top = f"from {helper.replace('/', '.')} import OWNER"
        enter("agent", f"assert OWNER == {owner!r}", top)
        Path("class/_package").mkdir()
        Path("class/_package/__init__.py").touch()
        Path(f"class/{helper}.py").write_text(f"OWNER = {owner!r}")
        Path("class").rename(owner)
    assert fight("alice/agent.py", "bob/agent.py").offences == []
