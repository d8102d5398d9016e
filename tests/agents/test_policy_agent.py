"""A policy plays the same game as an agent as it does through `step()`."""

import numpy as np
import pytest
from envs.playing import (
    ACTIONS,
    FEATURES,
    assert_same,
    erratic,
    fingerprint,
    make,
    opponent_of,
    rush,
    steps,
)

from rts_agents import PolicyAgent
from rts_gym.envs.full.tasks import Curriculum
from rts_gym.game.match import Fixture, play


def recorded(policy, record):
    def recording(observations, masks):
        record.append((observations, masks))
        return policy(observations, masks)

    return recording


@pytest.mark.parametrize("seed", range(3))
def test_learner_and_opponent_can_swap_parts(seed, monkeypatch):
    as_learner, as_opponent = [], []
    env = make(opponent=PolicyAgent(rush))
    list(steps(env, recorded(erratic, as_learner), seed))

    def other_seat(curriculum, generator, draw=Curriculum.draw):
        episode = draw(curriculum, generator)
        return episode._replace(seat=1 - episode.seat)

    monkeypatch.setattr(Curriculum, "draw", other_seat)
    swapped = make(opponent=PolicyAgent(recorded(erratic, as_opponent)))
    list(steps(swapped, rush, seed))
    assert_same(as_learner, as_opponent)
    assert_same(*(fingerprint(each.unwrapped.core.batch.games) for each in (env, swapped)))


@pytest.mark.parametrize("opponent", ["soldiers-rush", "random"])
def test_a_match_replays_the_envs_game(opponent):
    in_env, in_match = [], []
    *_, (*_, info) = steps(make(opponent=opponent), recorded(rush, in_env))
    fixture = Fixture(info["map"], info["seed"], info["seat"])
    (record,) = play(PolicyAgent(recorded(rush, in_match)), opponent, [fixture])
    assert (record.outcome, record.ticks) == (info["outcome"], info["tick"])
    assert_same(in_env, in_match)


def test_a_masked_action_is_counted_against_the_agent():
    env = make(opponent=PolicyAgent(lambda observations, masks: (~masks).argmax(axis=1)))
    env.reset(seed=0)
    assert [env.step(0)[4]["illegal_actions"] for _ in range(3)] == [0, 0, 0]
    assert opponent_of(env).tally.illegal_actions == 3


@pytest.mark.parametrize("answer", [[len(ACTIONS)], [-1], [0, 0], [0.5], None, (np.zeros(1), None)])
def test_a_bad_answer_is_an_error(answer):
    env = make(opponent=PolicyAgent(lambda observations, masks: answer))
    env.reset(seed=0)
    with pytest.raises(ValueError, match="action"):
        env.step(0)


def test_a_policy_for_other_rules_is_refused_at_once():
    make(opponent=PolicyAgent(rush, "ours", FEATURES, ACTIONS))
    with pytest.raises(ValueError, match=r"ours was trained on other.*train_dog"):
        make(opponent=PolicyAgent(rush, "ours", FEATURES, (*ACTIONS, "train_dog")))
    with pytest.raises(TypeError, match="function"):
        PolicyAgent("runs/latest")


def test_the_random_agent_takes_only_legal_actions_and_differs_by_seed():
    fixtures = [Fixture("small", seed, seed % 2) for seed in (0, 1, 2, 0)]
    records = play("random", "soldiers-rush", fixtures)
    assert {record.illegal_actions for record in records} == {0}
    assert records[0] == records[3]
    assert len({record.ticks for record in records}) == 3
