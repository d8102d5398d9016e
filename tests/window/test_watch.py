"""Watching: the controls, the side panel, videos, and the commands' refusals."""

import sys

import imageio_ffmpeg
import numpy as np
import pygame
import pytest
from PIL import Image
from window.hands import SIZE, Hands

from rts_agents.learned.policy import Layer, Policy, PolicySpec
from rts_agents.learned.storage import as_agent
from rts_baselines.cli import main
from rts_baselines.matches import Arena, FullGame, schedule
from rts_baselines.window.footage import film_fight, film_game
from rts_baselines.window.watch import WatchScreen
from rts_gym.envs.full.actions import action_names
from rts_gym.envs.full.observations import observation_names
from rts_gym.replays import open_replay
from rts_gym.rules import load_rules
from rts_gym.view.canvas import pixels_of

[GAME] = schedule(["small"], 1, "test")
FIGHT = "watch kiter random --arena marines-3 --size 800x480"


@pytest.fixture(scope="module")
def footage():
    return film_game("manager", "aggressive-air", GAME)


@pytest.fixture
def hands(footage, unseen_display):
    footage.playback.seek(0)
    return Hands(WatchScreen(footage, SIZE, speed=8))


def run(command, *more):
    with pytest.raises(SystemExit) as ended:
        main([*command.split(), *map(str, more)])
    return ended.value.code or 0


def thoughts_at(footage, tick, team=0):
    footage.playback.seek(tick)
    return {thought.heading: thought for thought in footage.thoughts(team)}


def test_it_shows_the_game_that_a_match_plays(footage):
    [record] = FullGame().play("manager", "aggressive-air", [GAME])
    assert footage.replay.ticks == record.ticks
    assert footage.result.startswith("manager wins") == (record.outcome == "win")
    fight = schedule(["heroes-5"], 2, "test")[1]
    [record] = Arena().play("cbr", "computer", [fight])
    filmed = film_fight("cbr", "computer", fight)
    assert (filmed.replay.ticks, filmed.names) == (record.ticks, ["cbr", "computer"])
    assert "distance" in thoughts_at(filmed, 100)["Retrieved case"].lines[0]


def test_pause_speed_and_seek(hands):
    screen = hands.screen
    for keys, tick in [((), 240), (("space",), 240), (("space", "="), 720), (("-", "-"), 840)]:
        hands.press(*keys)
        hands.wait(1)
        assert screen.tick == tick
    hands.press("]", "]", "[", ".")
    assert (screen.tick, screen.is_paused) == (1741, True)
    hands.drag(screen.timeline.midleft, screen.timeline.center)
    assert screen.tick == pytest.approx(screen.footage.replay.ticks / 2, abs=1)
    hands.drag(screen.timeline.center, (SIZE[0], 0))
    hands.press("space")
    for _ in range(3):
        hands.wait(0.013)
    assert screen.tick == screen.footage.replay.ticks
    hands.press("home")
    assert screen.tick == 0


def test_either_players_view(hands):
    for key, teams in (("1", {0}), ("2", {0, 1}), ("0", {0, 1})):  # a build order sees all
        hands.press(key)
        assert {team for team in (0, 1) if hands.figures(team)} == teams
        assert len(hands.screen.scene.stocks) == 1 + (key == "0")


def test_the_camera_zooms_scrolls_follows_and_survives_a_new_size(hands):
    screen = hands.screen
    for _ in range(4):
        hands.post(pygame.MOUSEWHEEL, y=1)
    hands.click(hands.on_minimap((32, 32)))
    assert screen.camera.tile_pixels == 24
    assert screen.camera.centre.distance_to((32, 32)) < 0.5
    hands.post(pygame.KEYDOWN, key=pygame.K_LEFT)
    hands.wait(3)
    assert screen.camera.view.left == pytest.approx(0, abs=0.1)
    hands.post(pygame.KEYUP, key=pygame.K_LEFT)
    hands.post(pygame.WINDOWSIZECHANGED, x=900, y=100)
    hands.press("f")
    assert (screen.surface.size, screen.camera.tile_pixels) == ((900, 480), 24)
    assert any(
        screen.camera.view.collidepoint(each[3:5]) for each in hands.figures(0) + hands.figures(1)
    )


def test_the_help_comes_and_goes_and_the_loop_ends(hands):
    before = pixels_of(pygame.display.get_surface())
    hands.press("f1")
    assert not np.array_equal(pixels_of(pygame.display.get_surface()), before)
    hands.press("f1")
    assert np.array_equal(pixels_of(pygame.display.get_surface()), before)
    hands.post(pygame.QUIT)
    hands.screen.run("a test", "")
    assert not pygame.display.get_init()


def test_units_walk_between_their_tiles(hands):
    hands.screen.speed, places = 1, set()
    for _ in range(40):
        hands.wait(1 / 60)
        places |= {each[3:5] for each in hands.figures(0, "peasant")}
    assert len(places) > 20


def test_the_panel_follows_the_managers_and_the_model_through_time(footage):
    late, early = thoughts_at(footage, 12_000), thoughts_at(footage, 60)
    assert list(late) == ["Recon", "Strategy", "Tactics", "Production", "Income", "Opponent model"]
    assert early["Strategy"].lines != late["Strategy"].lines
    assert early["Opponent model"].meters[0][1] < 0.5
    assert late["Opponent model"].meters[0][0] == "aggressive-air"


def test_the_panel_shows_a_policys_probabilities_and_an_agents_own_account():
    class Talker:
        def act(self, view):
            self.tick = view.tick

        def explain(self):
            return f"at {self.tick}\nall is well"

    features, actions = observation_names(load_rules()), action_names(load_rules())
    spec = PolicySpec(
        name="waiter",
        observation_names=features,
        action_names=actions,
        inputs=features[:1],
        hidden_sizes=(),
        activation="relu",
        masked=True,
        sampled=False,
    )
    biases = np.full(len(actions), -50, np.float32)
    biases[[0, actions.index("scout"), actions.index("train_knight")]] = np.log(3), 0, 9
    policy = as_agent(Policy(spec, [Layer(np.zeros((1, len(actions)), np.float32), biases)]))
    footage = film_game(policy, Talker, GAME)
    wait, scout, *_ = thoughts_at(footage, 0)["Policy"].meters
    assert (wait, scout) == (("wait", pytest.approx(0.75)), ("scout", pytest.approx(0.25)))
    assert thoughts_at(footage, 130, 1)["Its own account"].lines == ("at 120", "all is well")


def test_videos_need_no_display(no_display, tmp_path):
    gif, mp4, replay = (tmp_path / name for name in ("a.GIF", "a.mp4", "a.replay"))
    assert run(f"{FIGHT} --end 0:02 --fps 5 --out", gif, "--save", replay) == 0
    with Image.open(gif) as picture:
        assert (picture.size, picture.n_frames) == ((800, 480), 10)
    assert run("watch --size 801x480 --speed 64 --fps 2 --out", mp4, replay) == 0
    about, first, *_, last = imageio_ffmpeg.read_frames(mp4)
    assert about["size"] == (800, 480)
    assert first != last


@pytest.mark.parametrize("command", ["play passive", "play --teach", FIGHT])
def test_the_commands_open_a_window_and_save_a_replay(
    command, unseen_display, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    pygame.display.init()
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_F10))
    assert run(f"{command} --save a.replay") == 0
    assert open_replay("a.replay").tick == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (FIGHT, "no display for a window. Write a video with --out"),
        ("play", "no display for a window. Play on a desktop"),
        (f"{FIGHT} --out a.avi", "must end in .mp4 or .gif"),
        (f"{FIGHT} --out taken.gif", "add --force"),
        (f"{FIGHT} --out a.gif --start 5", "MM:SS"),
        (f"{FIGHT} --out a.gif --start 50:00", "after the end"),
        (f"{FIGHT} --out a.gif --size 4000x4000 --speed 0.25", "write an .mp4"),
        (f"{FIGHT} --out a.gif --size 10x10", "from 800x480"),
        ("watch manager --out a.gif", "name two"),
        ("watch taken.gif --out a.gif", "not a replay"),
        ("watch manager nobody --out a.gif", "unknown agent"),
        ("play --assist --teach", "not both"),
        ("play --assist --helper income", "for the full game"),
    ],
)
def test_refusals_say_what_to_do(command, message, no_display, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.gif").touch()
    assert run(command) == 2
    assert message in capsys.readouterr().err


def test_a_video_without_its_extra_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert run(f"{FIGHT} --out a.mp4") == 2
    assert 'pip install ".[video]"' in capsys.readouterr().err


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_video_that_cannot_be_written_whole_leaves_the_old_one(
    name, no_display, tmp_path, monkeypatch, capsys
):
    cramped = tmp_path / "ffmpeg"  # as on a disk that fills up
    cramped.write_text(
        f'#!/bin/sh\ntrap "" XFSZ\nulimit -f 4\nexec "{imageio_ffmpeg.get_ffmpeg_exe()}" "$@"\n'
    )
    cramped.chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(cramped))
    (video := tmp_path / name).write_text("old")
    assert run(f"{FIGHT} --end 0:01 --fps 3 --force --out", video) == 2
    assert "could not write the whole video" in capsys.readouterr().err
    assert (video.read_text(), set(tmp_path.iterdir())) == ("old", {cramped, video})
