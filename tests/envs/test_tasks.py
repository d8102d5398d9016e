"""Which games are drawn: lists, curricula and splits."""

from collections import Counter

import numpy as np
import pytest
from envs.playing import SHORT_RULES, always, make, opponent_of, steps

from rts_gym.envs.full.tasks import Curriculum
from rts_gym.game.splits import SPLITS


def draws(curriculum, count=400):
    generator = np.random.default_rng(0)
    return [curriculum.draw(generator) for _ in range(count)]


def test_lists_and_seats_are_drawn_evenly_and_independently():
    curriculum = Curriculum({"opponent": ["passive", "random"], "map": ("small", "large")})
    counts = Counter((game.opponent.name, game.map.name, game.seat) for game in draws(curriculum))
    assert len(counts) == 8
    assert min(counts.values()) > 30


def test_tasks_follow_their_weights_and_inherit_the_envs_options():
    curriculum = Curriculum({"map": "large", "handicap": 0.5})
    tasks = [{"opponent": "passive"}, {"map": "small", "handicap": 0}, {"opponent": "random"}]
    curriculum.set_tasks(tasks, [3, 1, 0])
    counts = Counter(
        (game.opponent.name, game.map.name, game.handicap) for game in draws(curriculum)
    )
    assert counts == pytest.approx(
        {("passive", "large", 0.5): 300, ("soldiers-rush", "small", 0): 100}, abs=30
    )


def test_new_tasks_begin_at_the_next_reset():
    env = make(rules=SHORT_RULES)
    game = steps(env, always("wait"))
    next(game)
    env.unwrapped.set_tasks([{"opponent": "passive", "map": "coast", "handicap": 0.25}])
    infos = list(game)[-1][4], list(steps(env, always("wait"), None))[-1][4]
    played = [(info["opponent"], info["map"]) for info in infos]
    assert played == [("soldiers-rush", "small"), ("passive", "coast")]
    assert opponent_of(env).income_percent == 75


@pytest.mark.parametrize(
    ("tasks", "weights", "message"),
    [
        ([], None, "at least one task"),
        ({"map": "small"}, None, "list"),
        (["passive"], None, "dictionary"),
        ([{"fog": False}], None, "fog"),
        ([{"opponent": "nobody"}], None, "unknown agent"),
        *(([{}, {}], weights, "weight") for weights in ([1], [0, 0], [2, -1], [1, np.nan])),
    ],
)
def test_bad_tasks_are_an_error_and_the_old_ones_stay(tasks, weights, message):
    curriculum = Curriculum({"opponent": "passive"})
    with pytest.raises(ValueError, match=message):
        curriculum.set_tasks(tasks, weights)
    assert {game.opponent.name for game in draws(curriculum, 5)} == {"passive"}


def test_no_seed_of_one_split_can_belong_to_another():
    seeds = [{game.seed for game in draws(Curriculum({"split": split}))} for split in SPLITS]
    assert [len(each) for each in seeds] == [400] * 3
    assert [{seed % 3 for seed in each} for each in seeds] == [{0}, {1}, {2}]
