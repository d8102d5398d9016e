"""Replays repeat what any agent did without the agent, and refuse to be another game."""

import copy
import json
import lzma

import gymnasium as gym
import numpy as np
import pytest

import rts_gym
from rts_agents.wrappers import ManagerAssist, RecordReplay
from rts_baselines.cli import main
from rts_gym.arena import match as arena_match
from rts_gym.arena.registry import load_agent as load_arena_agent
from rts_gym.game.batch import Side
from rts_gym.game.digest import state_hash
from rts_gym.game.maps import open_map
from rts_gym.game.match import Fixture, play
from rts_gym.game.registry import load_agent
from rts_gym.game.start import Terms
from rts_gym.game.state import LOG_ROOM, Order
from rts_gym.replays import (
    FightPlayback,
    FightRecorder,
    GamePlayback,
    GameRecorder,
    files,
    open_replay,
    save_replay,
)
from rts_gym.rules import load_rules

IDS = [name for name in gym.registry if name.startswith("RTS-")]


class Fickle:
    """Unseeded, so running it again would give another game."""

    def act(self, view):
        dice = np.random.default_rng()
        view.make(dice.choice(["peasant", "farm", "barracks", "footman"]).item())
        view.set_gold_percent(int(dice.integers(50, 100)))
        unit = view.units[dice.integers(len(view.units))]
        view.command(unit.id, Order.PATROL, tuple(dice.integers(64, size=2).tolist()))


def start(a, b, rules=None):
    kept = []
    batch = GameRecorder(1, load_rules(rules), kept.append)
    agents = load_agent(a), load_agent(b)
    sides = (Side(each, 1 - n, Terms(each.vision == "all")) for n, each in enumerate(agents))
    batch.start(0, open_map("small").draw(5), 5, tuple(sides))
    return batch, kept


def record(a, b, ticks=81_000, rules=None):
    batch, kept = start(a, b, rules)
    while batch.games["tick"][0] < ticks and not batch.step():
        pass
    batch.flush()
    return kept[0], batch.games[0]


def record_fight(a, b, scenario, units=None):
    kept = []
    batch = FightRecorder(1, units, kept.append)
    batch.start(0, scenario, 3, (load_arena_agent(a), load_arena_agent(b)), 1)
    batch.advance()
    return kept[0], batch.bouts[0].fight


@pytest.fixture(scope="module")
def replay():
    return record("manager", "soldiers-rush", ticks=9000)[0]


def saved(path, replay, **changes):
    data = json.loads(replay.model_dump_json()) | changes
    (path / "game.replay").write_bytes(lzma.compress(json.dumps(data).encode(), preset=0))
    return path / "game.replay"


@pytest.mark.parametrize(
    "pair", [("manager", "land-attack"), ("random", "manager-2008"), (Fickle, "aggressive-air")]
)
def test_a_whole_game_comes_back_from_a_small_file(pair, tmp_path):
    replay, game = record(*pair)
    save_replay(replay, tmp_path / "game.replay")
    playback = open_replay(tmp_path / "game.replay")
    assert playback.tick == 0
    playback.seek(10**9)
    assert playback.game.over
    assert state_hash(playback.game) == state_hash(game)
    assert (tmp_path / "game.replay").stat().st_size < 200_000 * replay.ticks / 36_000


class Tinkerer:
    """Changes every setting that a view offers."""

    def act(self, view):
        dice = np.random.default_rng(view.tick)
        view.make_in_order(view.queue([("peasant", 8, None), ("barracks", 1, None)]))
        view.make("footman" if view.spare_food else "farm")
        view.set_largest_mob(int(dice.integers(10, 60)))
        view.set_site_helpers(int(dice.integers(4)))
        view.set_leash(int(dice.integers(1, 30)))
        view.set_besieging(dice.random() < 0.5)
        view.set_kiting(dice.random() < 0.5)
        view.set_evading(dice.random() < 0.5)
        view.scout(stay=dice.random() < 0.5)
        if dice.random() < 0.02:
            view.recall_scout()


def test_every_setting_of_a_view_is_recorded():
    replay, game = record(Tinkerer, "worker-rush", ticks=12_000)
    playback = GamePlayback(replay)
    playback.seek(replay.ticks)
    assert state_hash(playback.game) == state_hash(game)


def test_recording_changes_no_game():
    [plain] = play("manager", "soldiers-rush", [Fixture("small", 5, 1)])
    replay, game = record("manager", "soldiers-rush")
    assert (replay.ticks, game.players[1].tally.units_lost) == (plain.ticks, plain.units_lost)
    assert replay.players == ("soldiers-rush", "manager")


def test_seeking_back_and_forth_finds_the_same_state(replay):
    playback = GamePlayback(replay)
    playback.seek(4321)
    there = playback.state_hash()
    for tick in (8000, 100, *range(4300, 4322)):
        playback.seek(tick)
    assert (playback.tick, playback.state_hash()) == (4321, there)


def test_a_copy_of_a_recorder_goes_on_recording():
    batch, kept = start("manager", "soldiers-rush")
    batch.step(600)
    twin = copy.deepcopy(batch)  # which shares `kept`, as functions are not copied
    twin.step(6000)
    twin.flush()
    assert GamePlayback(kept[0]).replay.ticks == 6600


def test_custom_rules_travel_in_the_file(toml_file, tmp_path):
    rules = toml_file("[units.footman]\nhp = 99")
    replay, _ = record("soldiers-rush", "random", 6000, rules)
    assert open_replay(saved(tmp_path, replay)).rules.spec.units["footman"].hp == 99
    fight, _ = record_fight("kiter", "random", "footman:3", units=rules)
    assert open_replay(saved(tmp_path, fight)).units.spec.units["footman"].hp == 99


@pytest.mark.parametrize(
    ("a", "b", "scenario"),
    [("random", "kiter", "protoss-5"), ("computer", "no-overkill-caster", "heroes-14")],
)
def test_a_fight_plays_back_frame_by_frame(a, b, scenario):
    replay, fight = record_fight(a, b, scenario)
    playback = FightPlayback(replay)
    for frame in range(replay.ticks + 1):
        playback.seek(frame)
    assert playback.state_hash() == replay.state_hash
    assert np.array_equal(playback.bout.fight.armies["hp"], fight.armies["hp"])
    [plain] = arena_match.play(a, b, [arena_match.Fixture(scenario, 3, 1)])
    assert plain.ticks == replay.ticks


def test_a_python_fighter_is_not_run_again():
    class Wild:
        period = 5

        def act(self, view):
            for unit in view.own:
                view.attack(unit, view.enemies[np.random.default_rng().integers(len(view.enemies))])

    replay, fight = record_fight(Wild, Wild, "protoss-8")
    playback = FightPlayback(replay)
    playback.seek(replay.ticks)
    assert np.array_equal(playback.bout.fight.armies["x"], fight.armies["x"])
    with pytest.raises(ValueError, match="not an order"):
        FightPlayback(replay.model_copy(update={"orders": [(0, 0, 0, 127)]}))


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize("count", [None, 2])
def test_the_wrapper_records_every_env(env_id, count, tmp_path):
    env = gym.make_vec(env_id, count) if count else gym.make(env_id)
    env = RecordReplay(env, tmp_path)
    env.reset(seed=1)
    env.action_space.seed(0)
    for _ in range(12):
        *_, terminated, _, info = env.step(env.action_space.sample())
        if not count and terminated:
            break
    env.close()
    replays = [open_replay(path).replay for path in tmp_path.iterdir()]
    assert len(replays) >= (count or 1)
    assert set(np.atleast_1d(info["tick"])) <= {replay.ticks for replay in replays}


@pytest.mark.parametrize("env_id", ["RTS-Full-v0", "RTS-FullUnits-v0", "RTS-Micro-v0"])
def test_the_wrapper_records_all_players_of_a_pettingzoo_env(env_id, tmp_path):
    env = RecordReplay(rts_gym.parallel_env(env_id), tmp_path)
    env.reset(seed=1)
    for _ in range(8):
        *_, infos = env.step({agent: env.action_space(agent).sample() for agent in env.agents})
    env.close()
    [path] = tmp_path.iterdir()
    assert {info["tick"] for info in infos.values()} == {open_replay(path).replay.ticks}


def test_the_wrapper_hears_other_wrappers_and_can_skip_episodes(tmp_path):
    env = ManagerAssist(RecordReplay(gym.make("RTS-Full-v0"), tmp_path, every=2), "income")
    for seed in range(4):
        env.reset(seed=seed)
        for _ in range(40):
            env.step(0)
    env.close()
    assert [open_replay(path).replay.ticks for path in tmp_path.iterdir()] == [2400, 2400]


def test_the_wrapper_refuses_what_it_cannot_record(tmp_path):
    with pytest.raises(TypeError, match="needs an env of rts-gym"):
        RecordReplay(gym.make("CartPole-v1"), tmp_path)
    with pytest.raises(ValueError, match="every"):
        RecordReplay(gym.make("RTS-Full-v0"), tmp_path, every=0)


@pytest.mark.parametrize(
    "match", ["soldiers-rush passive --map small", "kiter random --arena marines-3"]
)
def test_match_saves_each_game(match, tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["match", *match.split(), "--games", "2", "--json", "--replays", str(tmp_path)])
    first, second = (open_replay(path).replay for path in tmp_path.iterdir())
    assert first.players == second.players[::-1]
    assert (first.ticks + second.ticks) / 2 == json.loads(capsys.readouterr().out)["mean_ticks"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rules_digest": "0123"}, "rules 0123, and the installed ones"),
        ({"format_version": 3}, "format_version: this rts-gym reads only version"),
        ({"skills_revision": 3}, "skills_revision"),
        ({"moments": [[0, [], [["habits.revision", 0, 1]]]]}, "no decider can set"),
        ({"moments": [[0, [], [["habits.site_helpers", 0, 9]]]]}, "no decider can set"),
        ({"moments": [[0, [], [["squads.leash", 0, 129]]]]}, "no decider can set"),
        ({"seed": 6}, "different game"),
        ({"ticks": 9001}, "different game"),
        ({"moments": [[0, [[511, 1, 500, 0]], []]]}, "refuses a command at tick 0"),
        ({"moments": [[0, [[1, 12, 500, 0]], []]]}, "moments.0.1.0.1"),
        ({"moments": [[0, [], [["gold", 0, 9999]]]]}, "no decider can set gold"),
        ({"moments": [[0, [], [["units.squad", 3, 8]]]]}, "no decider can set"),
        ({"moments": [[0, [], [["squads.post", 16, 500]]]]}, "no decider can set"),
        ({"moments": [[0, [], [["squads.post", 1, 16_000]]]]}, "no decider can set"),
        ({"moments": [[5, [], []], [4, [], []]]}, "moments.0: tick 5 is out of order"),
        ({"moments": [[9001, [], []]]}, "past the end"),
        ({"moments": [[]] * 1000}, r"moments\.0\.2: Field required$"),
        ({"starts": [[0, 0], [900, 900]]}, "start"),
        ({"terms": [[False, 7], [False, 0]]}, "handicap"),
    ],
)
def test_a_file_that_does_not_fit_says_so(replay, changes, message, tmp_path):
    with pytest.raises(ValueError, match=rf"game\.replay: .*{message}"):
        open_replay(saved(tmp_path, replay, **changes))


def test_rules_in_a_file_must_have_what_a_game_starts_with(replay, tmp_path):
    rules = load_rules().spec.model_dump()
    rules["units"]["farm"] = rules["units"]["footman"]
    del rules["buildings"]["farm"]
    with pytest.raises(ValueError, match="rules: the farm must be a building"):
        open_replay(saved(tmp_path, replay, rules=rules))


def test_a_replay_cannot_outlast_its_game(tmp_path):
    fight, _ = record_fight("kiter", "random", "marines-3")
    with pytest.raises(ValueError, match=f"ends at tick {fight.ticks}, not 9999"):
        open_replay(saved(tmp_path, fight, ticks=9999))


def test_damaged_and_oversized_files_are_refused(replay, tmp_path, monkeypatch):
    path = saved(tmp_path, replay)
    whole = path.read_bytes()
    for content in (b"", b"hello", whole[:-40], lzma.compress(b"[]"), lzma.compress(b"\xff")):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(ValueError, match="not a replay"):
            open_replay(tmp_path / "bad")
    monkeypatch.setattr(files, "MAX_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="over the limit"):
        open_replay(saved(tmp_path, replay, padding=" " * 1_000_000))


def test_too_many_commands_at_once_are_an_error_and_not_a_false_replay():
    class Frantic:
        def act(self, view):
            for _ in range(LOG_ROOM):
                view.command(view.units[-1].id, Order.STOP)

    with pytest.raises(ValueError, match="commands a tick"):
        record(Frantic, "passive")
