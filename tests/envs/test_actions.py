"""Masks tell the truth, and actions do what their names say."""

import copy
import itertools

import pytest
from envs.playing import (
    ACTIONS,
    FEATURES,
    always,
    assert_same,
    erratic,
    fingerprint,
    learner_of,
    make,
    rush,
    steps,
)


def after(env, action):
    """What one action would lead to: the step's result, and the game without the count of slips."""
    twin = copy.deepcopy(env.unwrapped)
    result = twin.step(action)
    learner_of(twin).tally.illegal_actions = learner_of(twin).tally.refusal = 0
    return result, fingerprint(twin.core.batch.games)


@pytest.mark.parametrize(("policy", "step"), [(erratic, 0), (erratic, 40), (rush, 150)])
def test_a_legal_action_has_an_effect_or_a_reason_and_a_masked_one_is_counted(policy, step):
    env = make(opponent="passive")
    mask = next(itertools.islice(steps(env, policy), step, None))[4]["action_mask"]
    (waited, wait_reward, *_), waited_game = after(env, 0)
    for action in range(1, len(ACTIONS)):
        (observation, reward, _, _, info), game = after(env, action)
        assert info["illegal_actions"] == (not mask[action]), ACTIONS[action]
        if info["refusal"]:
            assert_same((observation, reward, game), (waited, wait_reward, waited_game))
        else:
            assert mask[action], ACTIONS[action]
            assert (observation != waited).any(), ACTIONS[action]


def test_a_refusal_says_why_and_lasts_one_step():
    env = make()
    env.reset(seed=0)
    names = ["train_footman", "build_stables", "attack", "expand", "expand", "wait"]
    infos = [env.step(ACTIONS.index(name))[4] for name in names]
    reasons = ["needs_maker", "needs_prerequisite", "no_such_unit", "", "needs_maker", ""]
    assert [info["refusal"] for info in infos] == reasons
    assert infos[-1]["illegal_actions"] == 4
    assert env.reset()[1]["illegal_actions"] == 0


@pytest.mark.parametrize(("name", "shares"), [("more_gold", [8, 9, 10]), ("more_wood", [6, 5, 4])])
def test_the_gold_share_moves_in_tenths_up_to_its_end(name, shares):
    results = list(itertools.islice(steps(make(), always(name)), 8))
    seen = [10 * result[0][FEATURES.index("gold_percent")] for result in results]
    assert seen[:3] == pytest.approx(shares)
    assert not results[-1][4]["action_mask"][ACTIONS.index(name)]


def test_each_stance_is_observed_and_cannot_be_ordered_twice():
    env = make(opponent="passive")
    next(step for step in steps(env, rush) if step[4]["action_mask"][ACTIONS.index("defend")])
    stances = {"defend": "defending", "attack": "attacking", "retreat": "retreating"}
    stances["gather"] = "gathering"
    for action, feature in stances.items():
        observation, *_, info = env.step(ACTIONS.index(action))
        assert [name for name in stances.values() if observation[FEATURES.index(name)]] == [feature]
        assert [name for name in stances if not info["action_mask"][ACTIONS.index(name)]] == [
            action
        ]


def test_expanding_is_masked_once_every_mine_has_a_hall(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text("[game]\nstart_gold = 50000\nstart_wood = 50000\ntime_limit = 12000\n")
    env = make(rules=rules, opponent="passive", fog=False)
    *_, (*_, info) = steps(env, always("expand"))
    assert learner_of(env).owned[env.unwrapped.rules.kind("hall")] == 3
    assert info["refusal"] == "bad_place"
    assert info["action_mask"][ACTIONS.index("build_farm")]
    assert not info["action_mask"][ACTIONS.index("expand")]


def test_no_single_repeated_action_wins():
    env = make(opponent=["soldiers-rush", "knights-rush", "knights-rush-2004"])
    for name, seed in itertools.product(ACTIONS, range(3)):
        *_, (*_, info) = steps(env, always(name), seed)
        assert info["outcome"] != "win", name
