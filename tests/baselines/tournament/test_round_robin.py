"""Who plays whom, what is written, and how a tournament resumes."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from clusters import kill_command

from rts_baselines.csv_files import csv_rows
from rts_baselines.matches import FullGame, schedule
from rts_baselines.tournament import playing, records
from rts_baselines.tournament.records import Limits
from rts_baselines.tournament.report import REPORT_FILES

SCRIPTS = "random", "kiter", "no-overkill"
JOURNAL = Path("out/journal.jsonl")


def report(folder):
    return {name: Path(folder, name).read_bytes() for name in REPORT_FILES}


def journalled():
    return [json.loads(line) for line in JOURNAL.read_text().splitlines()[1:]]


def test_the_command_ranks_agents_by_the_games_of_their_matches(run):
    line = "tournament passive soldiers-rush knights-rush --map small --games 4 --json"
    code, out, _ = run(line)
    summary = json.loads(out)
    assert code == 0
    assert summary == json.loads(Path("tournament/tournament.json").read_text())
    last = summary["ratings"][-1]
    assert (last["rank"], last["agent"], last["losses"]) == (3, "passive", 8)
    match = FullGame().match("knights-rush", "soldiers-rush", schedule(["small"], 4, "test"))
    _, *rows = [row for row, _ in csv_rows(Path("tournament/games.csv")) if "passive" not in row]
    assert [(int(row[4]), row[5] == "knights-rush", int(row[7])) for row in rows] == [
        (game.seed, game.outcome == "win", game.ticks) for game in match.records
    ]


def test_each_agent_has_each_army_in_each_scenario(fight):
    lopsided = ["marine:9 vs marine:1", "marine:1 vs marine:9", "corsair:1 vs zealot:1"]
    standings = fight("kiter", "no-overkill", scenarios=lopsided, games=6)
    assert [game.winner for game in standings.games] == [0, 0, 1, 1, None, None]
    assert [(each.rank, each.wins, each.draws) for each in standings.ranking] == [(1, 2, 2)] * 2
    assert standings.pairings[0].score == 0.5
    assert "2-2-2" in str(standings)


def test_workers_and_the_order_of_the_agents_change_no_byte(fight, enter):
    gambler = enter("gambler", "view.attack(view.own[0], random.choice(view.enemies))")
    fight(*SCRIPTS, gambler, out="one", games=10)
    fight(gambler, *SCRIPTS[::-1], out="two", games=10, jobs=2)
    assert report("one") == report("two")


def test_names_and_tracebacks_stay_text(fight, enter):
    name = '=<img src="x">&{{7*7}}[bold]\x1b'
    enter(name, "raise ValueError('</pre><script>\\x00\\udc80')")
    standings = fight("class", "kiter")
    shown = name.replace("\x1b", r"\x1b")
    page = Path("out/report.html").read_text()
    assert not any(markup in page for markup in ("<img", "<script", "<link", "href="))
    assert "&lt;/pre&gt;&lt;script&gt;" in page
    assert f"{shown} against kiter" in "".join(
        ElementTree.parse("out/heat-map.svg").getroot().itertext()
    )
    assert "2,\"'=<img" in Path("out/ratings.csv").read_text()
    assert all(word in str(standings) for word in shown.split())


def test_only_missing_games_are_played(fight, enter):
    enter("idler")
    fight("kiter", "random", "class")
    fight("kiter", "random", "class")
    assert len(journalled()) == 6
    enter("idler", "view.stop(view.own[0])")
    fight("kiter", "random", "class")
    assert ["idler" in game["agents"] for game in journalled()[6:]] == [True] * 4
    fight(*SCRIPTS, games=4)
    assert len(journalled()) == 10 + 12 - 2
    fight(*SCRIPTS, games=4, out="fresh")
    assert report("out") == report("fresh")


@pytest.mark.parametrize(("name", "value"), [("AGENTS_REVISION", 99), ("__version__", "99")])
def test_an_upgrade_plays_the_games_again(fight, monkeypatch, name, value):
    fight("kiter", "random")
    for module in playing, records:
        monkeypatch.setattr(module, name, value)
    fight("kiter", "random")
    assert len(journalled()) == 4


def test_an_edited_case_base_plays_again(fight):
    text = (Path(__file__).parents[2] / "stored/v1/cases.toml").read_text()
    for weight in "2.5", "3.5":
        Path("mine.toml").write_text(text.replace("2.5", weight))
        fight("mine.toml", "random", scenarios=["heroes-5"])
    assert len(journalled()) == 4


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text[:-25],
        lambda text: text[:-1],
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n"),
    ],
    ids=["cut short", "no line end", "saved by an editor"],
)
def test_a_journal_resumes(fight, change):
    fight(*SCRIPTS)
    whole, text = report("out"), JOURNAL.read_bytes()
    JOURNAL.write_bytes(change(text))
    fight(*SCRIPTS)
    assert (report("out"), JOURNAL.read_bytes()) == (whole, text)


def test_what_cannot_be_resumed_is_kept_unless_forced(fight):
    fight(*SCRIPTS)
    with pytest.raises(ValueError, match="holds a tournament with seed 0, not 1"):
        fight(*SCRIPTS, seed=1)
    JOURNAL.write_text(JOURNAL.read_text().replace('{"agents"', "?", 1))
    with pytest.raises(ValueError, match="line 2: not valid JSON"):
        fight(*SCRIPTS)
    JOURNAL.unlink()
    with pytest.raises(ValueError, match=r"report\.html is no tournament's"):
        fight(*SCRIPTS)
    assert fight(*SCRIPTS, seed=1, force=True).terms.seed == 1


def test_it_resumes_after_kill_9_and_leaves_no_process(fight, enter):
    enter("staller", "if os.path.exists('stall'):\n    open('stalled', 'w'), time.sleep(100)")
    Path("stall").touch()
    line = "tournament kiter random class --arena marines-3 --games 2 --out out --jobs 2"
    left = kill_command(
        f"{line} --decision-seconds 60",
        when=lambda: Path("stalled").exists() and JOURNAL.read_text().count("\n") == 3,
    )
    assert left >= 2  # the referee and the stalled game, and with two cores the workers
    Path("stall").unlink()
    kept = JOURNAL.read_bytes()
    JOURNAL.write_bytes(kept + b'{"agents":["kiter","sta')  # as if it had died while writing
    limits = Limits(decision_seconds=60)
    fight("kiter", "random", "class", limits=limits)
    assert JOURNAL.read_bytes().startswith(kept)
    assert len(journalled()) == 6
    fight("kiter", "random", "class", out="unbroken", limits=limits)
    assert report("out") == report("unbroken")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("passive", "2 to 200 agents, not 1"),
        ("passive passive", "entered twice"),
        ("passive nobody", "unknown agent 'nobody'"),
        ("passive .", "holds no agents"),
        ("passive missing.toml", "missing.toml"),
        ("passive missing.py", "missing.py"),
        ("passive os:path", "not an agent"),
        ("passive random --games 3", "must be even"),
        ("passive random --games 2 --map small --map large", "at least 4"),
        ("passive random --map moon", "unknown map 'moon'"),
        ("passive random --decision-seconds nan", "decision_seconds"),
        ("kiter random --arena goblin:2", "goblin"),
        ("kiter random --arena kiting --map small", "not both"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(run, line, message):
    code, out, errors = run(f"tournament {line}")
    assert (code, out, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert not any(Path().iterdir())
