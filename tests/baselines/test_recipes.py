"""Cloning, leagues, managers' seats, many heads and several seeds."""

import json

import numpy as np
import pytest
from baselines.training_runs import ROLLOUT, games_of, small_config, trained
from envs.playing import SHORT_RULES

from rts_agents.learned import read_policy
from rts_baselines import evaluate
from rts_baselines.datasets import joined
from rts_baselines.demonstrations import demonstrate, export_demonstrations
from rts_baselines.training.checkpoint import model_state
from rts_baselines.training.config import Budget, configure
from rts_baselines.training.learning import learn
from rts_baselines.training.run import Run
from rts_baselines.training.seeds import seeded, train_all
from rts_baselines.training.settings import CloningSettings, LeagueSettings


def test_a_clone_acts_as_its_expert_and_waits_for_its_critic(tmp_path):
    cloning = CloningSettings(
        expert="soldiers-rush", rounds=2, games=2, epochs=25, critic_only_steps=2 * ROLLOUT
    )
    run = trained(tmp_path, "cloned-ppo", changes={"cloning": cloning}, opponent=["passive"])
    unseen = {"map": "small", "opponent": "passive", "split": "validation"}
    steps = joined(demonstrate("soldiers-rush", unseen, [0, 1]))
    scores = np.where(steps["masks"], run.policy().scores(steps["observations"]), -np.inf)
    acts = steps["actions"] != 0  # most of the time it waits
    assert np.mean(scores.argmax(axis=1)[acts] == steps["actions"][acts]) > 0.6

    def changes_of_next_rollout():
        resumed = Run.resume(tmp_path, Budget(steps=ROLLOUT))
        before = {name: array.copy() for name, array in model_state(resumed.model).items()}
        learn(resumed)
        names = "policy/action_net.weight", "policy/value_net.weight"
        return [(model_state(resumed.model)[name] != before[name]).any() for name in names]

    assert [changes_of_next_rollout() for _ in range(2)] == [[False, True], [True, True]]


def test_a_league_plays_earlier_selves_and_recalls_them(tmp_path):
    league = LeagueSettings(steps_between_selves=ROLLOUT, selves=2, shares={"self": 100})
    changes = {"league": league, "cloning": None}
    run = trained(tmp_path, "league-ppo", 5 * ROLLOUT, changes, rules=str(SHORT_RULES))
    assert any(game.opponent.startswith("self-") for game in games_of(tmp_path))
    assert sorted(run.curriculum.selves) == [ROLLOUT, 4 * ROLLOUT]
    resumed = Run.resume(tmp_path).curriculum
    assert sorted(resumed.selves) == [ROLLOUT, 4 * ROLLOUT]
    for _ in range(100):
        resumed.record(f"self-{ROLLOUT}", has_won=True)
        resumed.record(f"self-{4 * ROLLOUT}", has_won=False)
    weights = {task["opponent"].name: w for task, w in zip(*resumed.tasks(), strict=True)}
    assert weights[f"self-{4 * ROLLOUT}"] > 5 * weights[f"self-{ROLLOUT}"] > 0


@pytest.mark.parametrize("role", ["strategy", "income", "tactics"])
def test_a_run_in_a_managers_seat_is_an_agent(tmp_path, role):
    trained(tmp_path, assist=role)
    (match,) = evaluate(tmp_path, games=1, opponents="passive", rules=SHORT_RULES).matches
    assert (match.agent.name, match.agent.control) == (f"maskable-ppo-{role}", "skills")


@pytest.mark.parametrize("algorithm", ["maskable-ppo", "ppo", "a2c"])
def test_a_micro_run_saves_each_head(tmp_path, algorithm):
    run = trained(tmp_path, algorithm, env_id="RTS-Micro-v0", scenario=["marines-3"])
    observations = np.random.default_rng(0).random((50, *run.envs.observation_space.shape), "f")
    expected, _ = run.model.predict(run.normalizer.normalize_obs(observations), deterministic=True)
    scores = read_policy(tmp_path).scores(observations)
    np.testing.assert_equal(scores.reshape(50, 3, -1).argmax(axis=2), expected)
    result = evaluate(tmp_path, "micro-v0", games=2, scenarios="marines-3")
    assert list(result.win_rates) == ["attack-closest in marines-3"]


def test_a_run_on_units_is_played_from_its_checkpoint(tmp_path):
    options = {"env_id": "RTS-FullUnits-v0", "planes": True, "cell_tiles": 4}
    run = trained(tmp_path, **options)
    np.testing.assert_equal(model_state(Run.resume(tmp_path).model), model_state(run.model))
    record = tmp_path / "config.json"  # whose opponent, were it loaded, could run any code
    record.write_text(record.read_text().replace("soldiers-rush", "no_such_module:Agent"))
    terms = {"games": 3, "opponents": "passive", "rules": SHORT_RULES}
    own, chance = (
        evaluate(agent, "units-v0", **terms).matches[0] for agent in (tmp_path, "random")
    )
    assert (own.agent.period, own.illegal_actions, chance.illegal_actions) == (60, 0, 0)
    seeds = [record.seed for record in own.records]
    assert seeds == [record.seed for record in chance.records]
    assert len(set(seeds)) == 3
    assert {seed % 3 for seed in seeds} == {2}  # the test split


def test_seeds_are_trained_once_and_as_they_would_be_alone(tmp_path):
    runs = seeded(small_config(seed=3), 2, tmp_path)
    train_all(runs, jobs=1)
    alone = trained(tmp_path / "alone", seed=4).policy()
    np.testing.assert_equal(read_policy(tmp_path / "seed-4").layers, alone.layers)
    written = (tmp_path / "seed-3" / "policy.npz").stat().st_mtime_ns
    train_all(runs, jobs=1)
    assert (tmp_path / "seed-3" / "policy.npz").stat().st_mtime_ns == written
    with pytest.raises(ValueError, match="other settings"):
        train_all(seeded(small_config("a2c", seed=3), 2, tmp_path), jobs=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"expert": "manager"}, "clones no expert"),
        ({"assist": "recon"}, "unknown manager 'recon'"),
        ({"assist": "strategy", "algorithm": "cloned-ppo"}, "without --assist"),
        ({"assist": "strategy", "env_id": "RTS-Micro-v0"}, "no manager's seat"),
        ({"device": "cuda:99"}, "cannot use the device 'cuda:99'"),
        ({"device": "abacus"}, "cannot use the device 'abacus'"),
        ({"algorithm": "cloned-ppo", "expert": "random"}, "gives no advice"),
    ],
)
def test_options_that_do_not_fit_leave_no_folder(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        Run.start(configure(**options), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_demonstrations_are_legal_and_their_splits_apart(tmp_path):
    options = {"opponent": ["soldiers-rush"], "map": ["small"]}
    summary = export_demonstrations(tmp_path, "knights-rush", 2, 0, 1, options)
    assert json.loads((tmp_path / "dataset.json").read_text())["splits"] == summary["splits"]
    with np.load(tmp_path / "test.npz") as steps:
        assert steps["observations"].shape == (len(steps["games"]), len(summary["features"]))
        assert np.take_along_axis(steps["masks"], steps["actions"][:, None], axis=1).all()
        assert "train_peasant" in {summary["actions"][action] for action in steps["actions"]}
    rows = [line.split(",") for line in (tmp_path / "games.csv").read_text().splitlines()[1:]]
    assert [int(row[4]) % 3 for row in rows] == [0, 0, 1, 1, 2, 2]
