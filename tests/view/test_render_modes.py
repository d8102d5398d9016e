"""Every env shows itself in a window, makes a video without one, and says when it has none."""

import gymnasium as gym
import imageio_ffmpeg
import numpy as np
import pygame
import pytest
from gymnasium.wrappers import RecordVideo

import rts_gym
from rts_gym.view.camera import ZOOMS, Camera
from rts_gym.view.canvas import new_surface, pixels_of
from rts_gym.view.ground import draw_ground

IDS = [name for name in gym.registry if name.startswith("RTS-")]


def window():
    return pixels_of(pygame.display.get_surface())


@pytest.mark.parametrize("env_id", IDS)
def test_human_mode_shows_each_step(env_id, unseen_display):
    shown, drawn = (gym.make(env_id, render_mode=mode) for mode in ("human", "rgb_array"))
    for env in (shown, drawn):
        env.reset(seed=0)
    assert np.array_equal(window(), first := drawn.render())
    for env in (shown, drawn):
        for _ in range(2):
            env.step(np.zeros(env.action_space.shape, int))
    assert np.array_equal(window(), drawn.render())
    assert not np.array_equal(window(), first)
    assert shown.render() is None
    shown.close()
    shown.close()
    assert not pygame.display.get_init()


def test_a_closed_window_stays_closed(unseen_display):
    env = gym.make("RTS-Micro-v0", render_mode="human")
    env.reset(seed=0)
    pygame.event.post(pygame.Event(pygame.QUIT))
    env.reset(seed=0)
    before = window()
    env.reset(seed=1)
    assert not pygame.display.get_active()
    assert np.array_equal(window(), before)


@pytest.mark.parametrize("make", [gym.make_vec, rts_gym.parallel_env])
def test_batches_and_pettingzoo_envs_have_it_too(make, unseen_display):
    shown, drawn = (make("RTS-Full-v0", render_mode=mode) for mode in ("human", "rgb_array"))
    for env in (shown, drawn):
        env.reset(seed=0)
    assert np.array_equal(window(), np.squeeze(drawn.render()))
    shown.close()
    assert not pygame.display.get_init()


@pytest.mark.parametrize("env_id", IDS)
def test_record_video_needs_no_display(env_id, no_display, tmp_path):
    env = RecordVideo(gym.make(env_id, render_mode="rgb_array"), str(tmp_path / "videos"))
    env.reset(seed=0)
    for _ in range(2):
        env.step(np.zeros(env.action_space.shape, int))
    height, width, _ = env.unwrapped.render().shape
    env.close()
    [video] = (tmp_path / "videos").glob("*.mp4")
    about, *frames = imageio_ffmpeg.read_frames(video)
    assert (about["size"], len(frames)) == ((width, height), 3)


def test_without_a_display_human_mode_says_what_to_do(no_display):
    with pytest.raises(OSError, match=r"no display.*rgb_array"):
        gym.make("RTS-Full-v0", render_mode="human")
    assert gym.make("RTS-Full-v0").metadata["render_modes"] == ["rgb_array"]


def test_a_batchs_ground_is_painted_once(monkeypatch):
    envs = gym.make_vec("rts_gym:RTS-Full-v0", 4, render_mode="rgb_array")
    envs.reset(seed=0)
    first = envs.render()
    monkeypatch.delattr("rts_gym.view.ground._blended")  # which all painting needs
    assert np.array_equal(envs.render(), first)


def test_the_ground_of_a_4k_window_is_painted_once(monkeypatch):
    window, terrain = new_surface((3840, 2160)), np.zeros((128, 128), np.int8)
    camera = Camera(window.get_rect(), pygame.FRect(0, 0, 128, 128))
    camera.zoom_to(ZOOMS[-1])
    camera.look_at((60, 60))  # chunks stick out on every side
    draw_ground(window, terrain, camera)
    first = pixels_of(window)
    window.fill("black")
    monkeypatch.delattr("rts_gym.view.ground._blended")
    draw_ground(window, terrain, camera)
    assert np.array_equal(pixels_of(window), first)
