"""Shaping cannot be farmed, and can be switched off."""

import pytest
from envs.playing import ACTIONS, erratic, learner_of, make, rush, steps

from rts_gym.rules import load_rules

WIN_RETURN = 1.9875  # the outcome and all three weights, less what the first peasant was worth


def earned(env, policy, seed=0):
    results = list(steps(env, policy, seed))
    return sum(result[1] for result in results), results[-1][4]["outcome"]


def test_the_reward_is_the_sum_of_its_terms_and_each_is_used():
    results = list(steps(make(opponent="passive"), rush))
    for _, reward, _, _, info in results:
        assert reward == pytest.approx(sum(info["reward_terms"].values()))
    for term in ("economy", "army", "damage"):
        assert any(result[4]["reward_terms"][term] > 0 for result in results[:-1])
    assert [result[4]["reward_terms"]["outcome"] for result in results[-2:]] == [0, 1]


@pytest.mark.parametrize(
    ("policy", "opponent", "outcome"), [(rush, "passive", 1), (erratic, "soldiers-rush", -1)]
)
def test_without_shaping_only_the_outcome_counts(policy, opponent, outcome):
    *before, last = (result[1] for result in steps(make(opponent=opponent, shaping=0), policy))
    assert (set(before), last) == ({0}, outcome)


def test_shaping_scales_all_but_the_outcome():
    total, _ = earned(make(opponent="passive", shaping=0.5), rush)
    assert total == pytest.approx(1 + (WIN_RETURN - 1) / 2)


@pytest.mark.parametrize(("term", "kind"), [("economy", "peasant"), ("army", "footman")])
def test_units_that_are_trained_and_lost_earn_nothing(term, kind):
    env, total, counts, totals = make(handicap=-1.0), 0.0, [], {}
    for *_, info in steps(env, rush):
        total += info["reward_terms"][term]
        counts.append(learner_of(env).owned[load_rules().kind(kind)])
        assert total == pytest.approx(totals.setdefault(counts[-1], total))
    assert counts[-1] < max(counts) - 1


def test_every_win_earns_the_same_and_more_than_stalling():
    def hoard(observations, masks):
        masks = masks.copy()
        masks[:, ACTIONS.index("attack")] = False
        return rush(observations, masks)

    env = make(opponent="passive")
    for seed in range(3):
        assert earned(env, rush, seed) == (pytest.approx(WIN_RETURN), "win")
    total, outcome = earned(env, hoard)
    assert outcome == "draw"
    assert 0.2 < total < WIN_RETURN - 1
