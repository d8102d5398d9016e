"""Faults that users have reported of other environments, and that no other test looks for."""

import re

import gymnasium as gym
import numpy as np
import pytest
import torch
from envs.commanding import UNITS_ID, make
from envs.playing import learner_of
from sb3_contrib import MaskablePPO
from scipy.stats import binomtest
from test_docs import ROOT

from rts_agents.modelling import STYLES, load_classifier
from rts_agents.modelling.policies import scout_as_usual, scout_harder
from rts_baselines import make_vec_env
from rts_baselines.cli import main
from rts_gym.arena import match as arena
from rts_gym.envs.classify.steps import FIRST_DECLARATION
from rts_gym.game import match as full


def test_a_published_row_is_trained_again_to_its_figure(tmp_path, capsys):
    def percent(table):
        return float(re.search(r"\| kiting \| \d \| 200 \|  \|  \| ([\d.]+) ", table)[1])

    with pytest.raises(SystemExit):
        main(["reproduce", "baselines", "--row", "kiting", "--seeds", "1", "--out", str(tmp_path)])
    published = percent((ROOT / "docs" / "baselines.md").read_text())
    # Another processor rounds otherwise, which is as good as another seed.
    assert percent(capsys.readouterr().out) == pytest.approx(published, abs=10)


def test_stock_maskable_ppo_lasts_on_wide_heads(request):
    """Some versions of torch refuse a peaked distribution over many choices, at random."""
    torch.set_num_threads(1)
    envs, illegal = make_vec_env(UNITS_ID, 8, planes=False, ticks_per_step=120), set()

    def note(scope, _):
        illegal.update(info["illegal_actions"] for info in scope["infos"])
        return True

    model = MaskablePPO("MultiInputPolicy", envs, n_steps=64, batch_size=256, n_epochs=2, seed=0)
    model.policy.action_net.weight.data *= 1000  # as peaked as after a long run
    model.learn(request.config.getoption("masked_steps"), note)
    assert illegal == {0}
    assert np.isfinite(model.policy.parameters_to_vector()).all()


def test_a_network_without_memory_profits_from_scouting():
    def accuracy_at_minute_4(scouting):
        envs = gym.make_vec("rts_gym:RTS-Classify-v0", 10 * len(STYLES), split="validation")
        observations, _ = envs.reset(seed=0)
        for _ in range(48):
            observations, *_ = envs.step(scouting(observations, envs.action_masks()))
        guesses = load_classifier(envs.observation_names).confidences(observations).argmax(axis=1)
        return np.mean(envs.step(FIRST_DECLARATION + guesses)[4]["outcome"] == "win")

    assert accuracy_at_minute_4(scout_harder) > accuracy_at_minute_4(scout_as_usual) + 0.15


@pytest.mark.parametrize("product", ["train_peasant", "build_barracks"])
def test_ordering_and_cancelling_earns_nothing(product):
    env, rewards = make(opponent="passive"), []
    env.reset(seed=0)
    cancel = env.action_names.index("cancel")
    for _ in range(2):
        rewards.append(env.step(env.action_of(product))[1])
        while not env.action_masks()[cancel]:
            rewards.append(env.step(env.action_of("wait"))[1])
        rewards.append(env.step(env.action_of("cancel"))[1])
    assert not learner_of(env).coming.any()
    assert sum(rewards) == pytest.approx(0)


@pytest.mark.parametrize("agent", ["soldiers-rush", "ppo"])
def test_neither_seat_wins_more_mirror_games(agent):
    records = full.play(agent, agent, [full.Fixture("small", seed, 0) for seed in range(50)])
    wins, losses = (sum(game.outcome == each for game in records) for each in ("win", "loss"))
    assert wins + losses >= 20
    assert binomtest(wins, wins + losses).pvalue > 0.001


def test_no_script_of_the_arena_is_the_best_everywhere():
    def score(a, b, scenario):
        games = arena.play(a, b, [arena.Fixture(scenario, n // 2, n % 2) for n in range(80)])
        return np.mean([{"win": 1, "draw": 0.5, "loss": 0}[game.outcome] for game in games])

    assert score("kiter", "no-overkill", "kiting") > 0.6
    assert score("no-overkill", "kiter", "protoss-24") > 0.6
