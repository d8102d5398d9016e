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


def test_prints_are_harmless(fight, enter, capfd):
    enter("warner", "print('careful', file=sys.stderr)\nos.write(1, b'raw')\n" + FOCUS_FIRE)
    enter("talker", "print('\\udc80')", top="print('loading')")
    assert fight("class").offences == []
    assert capfd.readouterr().out == ""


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


@pytest.mark.parametrize(
    ("file", "top", "value"),
    [
        ("class/weights.npy", "VALUE = open('class/weights.npy').read()", "VALUE"),
        ("elsewhere/weights.txt", "", "open('elsewhere/weights.txt').read()"),
        ("class/tools.py", "", "__import__('tools').__doc__"),
        ("class/_package/part.py", "from _package import part", "part.__doc__"),
        ("elsewhere/net.onnx", "NET = 'elsewhere/net.onnx'", "os.popen(f'cat {NET}').read()"),
    ],
)
def test_games_are_kept_until_a_file_that_the_agent_reads_changes(fight, enter, file, top, value):
    bot = enter("bot", f"open('log', 'a').write('.')\nassert view.frame or 'good' in {value}", top)
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("'good'")
    assert fight(bot, "kiter").offences == []
    enter("newcomer")
    Path("log").unlink()
    fight(bot, "kiter")
    assert not Path("log").exists()
    Path(file).write_text("'evil'")
    assert len(fight(bot, "kiter").offences) == 2


def test_a_new_checkpoint_in_a_folder_is_noticed(fight, enter):
    Path("checkpoints").mkdir()
    bot = enter("bot", "assert not os.listdir('checkpoints')")
    assert fight(bot, "kiter").offences == []
    Path("checkpoints/1.npz").touch()
    assert len(fight(bot, "kiter").offences) == 2


def test_weights_that_change_midway_give_no_mixed_table(fight, enter):
    Path("weights").write_text("1")
    bot = enter("bot", "if not view.frame: open('weights').read(), os.system('echo >> weights')")
    with pytest.raises(ValueError, match="weights has changed since the tournament began"):
        fight(bot, "kiter")
    assert not Path("out/ratings.csv").exists()


def test_a_named_agent_that_fails_to_load_shows_its_traceback(fight, enter):
    with pytest.raises(RuntimeError, match=r'bot.py", line 2, in <module>'):
        fight(enter("bot", top="int('x')"), "kiter")


def test_each_submission_may_have_a_folder_and_none_is_skipped_in_silence(capsys):
    files = "alice/agent.py alice/net.py bob/bot.py carol/run/policy.json dave/a.py dave/b.py x.zip"
    for path in (Path("class", file) for file in files.split()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert [each[:2] for each in find_entrants(["class"], FullGame())] == [
        ("alice", "class/alice/agent.py"),
        ("bob", "class/bob/bot.py"),
        ("carol", "class/carol/run"),
    ]
    assert capsys.readouterr().err.splitlines() == [
        "Skipping class/dave, which has no agent.py or single agent.",
        "Skipping class/x.zip, which is not an agent.",
    ]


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
