"""Random actions, legal and not, on odd maps and under odd rules.

A long run with bounds checks:
NUMBA_BOUNDSCHECK=1 pytest tests/envs/test_units_fuzz.py --fuzz-games 20
"""

import random

import numpy as np
import pytest
from envs.commanding import Command, random_action
from game.audit import audit
from game.test_fuzz import MAPS, brisk_rules, extreme_rules, scatter_units
from game.test_fuzz import pytest_generate_tests as pytest_generate_tests
from staging import Stage

STEPS = 150


@pytest.mark.parametrize("is_extreme", [False, True])
@pytest.mark.parametrize("name", ["coast", "bare", "tiny", "wide", "tall", "full"])
def test_random_actions_break_nothing(name, is_extreme, seed):
    rng, dice = random.Random(f"units {name} {is_extreme} {seed}"), np.random.default_rng(seed)
    rules, game_map = extreme_rules(rng) if is_extreme else brisk_rules(), MAPS[name](rng)
    stage = Stage(map=game_map, rules=rules, seed=seed, fog=rng.random() < 0.7)
    scatter_units(rng, stage)
    options = {"map": game_map, "rules": rules, "opponent": "random", "habits": rng.random() < 0.5}
    options |= {"cell_tiles": rng.choice([1, 1, 2, 4, 8])}
    options |= {"own_rows": rng.choice([1, 20, 400]), "enemy_rows": rng.choice([1, 20, 512])}
    sides = [Command(stage, seat, **options) for seat in range(2)]
    starts = np.cumsum([0, *sides[0].env.action_space.nvec[:-1]])
    obeyed = set()
    for step in range(STEPS):
        side = sides[step % 2]
        env, tally = side.env, stage.player(side.seat).tally
        assert side.look() in env.observation_space
        mask, commands, illegal = env.action_masks(), tally.commands, tally.illegal_actions
        assert mask[starts].all()
        action = random_action(env, mask, dice, legal=0.9)
        env.core.act(action[None])
        is_legal = mask[starts + action].all()
        assert tally.illegal_actions - illegal == (not is_legal)
        assert is_legal or tally.refusal
        assert (tally.commands != commands) == (action[0] > 0 and not tally.refusal)
        obeyed |= {action[0]} if tally.commands != commands else set()
        stage.run(rng.choice([1, 7, 60]))
        if stage.game.over:
            break
    audit(stage.game)
    assert is_extreme or stage.game.over or len(obeyed) >= 5
