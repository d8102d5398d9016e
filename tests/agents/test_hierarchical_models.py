"""The paper's model and ours, on observations that are written by hand."""

import numpy as np
import pytest
from envs.classifying import FEATURES, SCOUT, WAIT, declare

from rts_agents.modelling import STYLES
from rts_agents.modelling.paper import Detector, PaperModel
from rts_agents.modelling.policies import DeclareWhenSure, scout_harder
from rts_agents.modelling.remedied import RemediedModel

INFANTRY, CAVALRY, AIR, SEA, BUNKER, TECH, SUPERWEAPON = range(7)
SCALES = {"clock": 18_000, "own_units": 40, "attack_age": 1800}


def game(steps=100, **amounts):
    """A player with 20 units. A keyword gives a feature's amounts by step, or one for all steps."""
    observations = np.zeros((steps, len(FEATURES)), np.float32)
    defaults = {"own_units": 20, "clock": {step: 150 * step for step in range(steps)}}
    for name, given in (defaults | amounts).items():
        is_share = name in ("scouting", "attack_share", "last_call")
        for step, amount in given.items() if isinstance(given, dict) else [(slice(None), given)]:
            value = amount if is_share else amount / (amount + SCALES.get(name, 2))
            observations[step, FEATURES.index(name)] = value
    return observations


def attacked(times):
    return game(own_losses={10 * (1 + wave): 3 for wave in range(times)})


@pytest.fixture(scope="module")
def paper():
    games = [attacked(times) for times in (4, 5, 6, 0, 0, 1)]
    return PaperModel(FEATURES, games, [INFANTRY, AIR, SEA, BUNKER, TECH, TECH])


@pytest.mark.parametrize(
    ("losses", "detector", "attack_steps"),
    [
        ({20: 2}, Detector(30, 10), 0),  # not above the threshold
        ({20: 3}, Detector(30, 10), 11),  # each of the six windows that hold step 20
        ({20: 3}, Detector(20, 10), 7),
        ({20: 3}, Detector(30, 15), 0),
        ({20: 2, 25: 1}, Detector(30, 10), 6),
        ({20: 2, 26: 1}, Detector(30, 10), 0),
        ({20: 3, 60: 3}, Detector(30, 10), 22),
    ],
)
def test_an_attack_is_a_window_with_enough_losses(losses, detector, attack_steps):
    shares = detector.attack_shares(game(101, own_losses=losses)[None])[0]
    assert shares[-1] == pytest.approx(attack_steps / 100)
    assert not shares[:20].any()


def test_the_top_level_calls_everyone_defensive_until_attacked(paper):
    calm, besieged = paper.top_level(np.stack([attacked(0), attacked(5)]))
    assert calm[:, 1].min() > 0.99
    assert besieged[:10, 1].min() > 0.99
    assert besieged[-1, 0] > 0.99


def test_events_are_discounted_by_the_papers_formula(paper):
    observations = game(
        scouting={10: 1, 11: 1, 30: 1, 50: 1},
        sighted_footman={10: 3, 11: 1, 20: 9},  # the last outside any event
        sighted_knight={11: 1, 30: 5},
        sighted_guard_tower={30: 4},
        sighted_bombard={30: 1},
    )
    confidences = paper.bottom_level(observations[None])[0]
    first = 0.2 * np.full(4, 0.25) + 0.8 * np.array([0.75, 0.25, 0, 0])
    assert confidences[9] == pytest.approx([0.25] * 4 + [1 / 3] * 3)
    assert confidences[29] == pytest.approx([*first, *[1 / 3] * 3])
    assert confidences[99, :4] == pytest.approx(0.2 * first + [0, 0.8, 0, 0])
    assert confidences[99, 4:] == pytest.approx(0.2 / 3 + 0.8 * np.array([4, 0, 100]) / 104)


def test_the_papers_model_never_looks_ahead(paper):
    generator = np.random.default_rng(0)
    observations = (0.7 * generator.random((5, 60, len(FEATURES)))).astype(np.float32)
    observations[generator.random(observations.shape) < 0.9] = 0
    whole = paper.confidences(observations)
    assert paper.confidences(observations[:, :30]) == pytest.approx(whole[:, :30])
    assert whole.sum(axis=-1) == pytest.approx(1)


def test_the_fuzzy_sets_need_both_families():
    with pytest.raises(ValueError, match="both aggressive and defensive"):
        PaperModel(FEATURES, [attacked(1)], [AIR])


def late(amount):
    return dict.fromkeys(range(48, 100), amount)


@pytest.fixture(scope="module")
def ours():
    signs = ["fresh_footman", "fresh_knight", "met_aviary", "met_shipyard"]
    games = [game(attack_share=late(0.1), **{sign: late(1)}) for sign in signs]
    games += [game(**{sign: late(1)}) for sign in ("met_guard_tower", "met_church", "met_bombard")]
    return RemediedModel(FEATURES, np.concatenate(games), np.repeat(np.arange(7), 100))


def test_our_model_starts_neutral_and_then_tells_the_families_by_attacks(ours):
    calm, besieged = ours.confidences(np.stack([game(), game(attack_share=late(0.1))]))
    assert calm[:48] == pytest.approx(1 / 7)
    assert calm[-1, BUNKER:].sum() > 0.9
    assert besieged[-1, :BUNKER].sum() > 0.9


def test_our_model_keeps_buildings_in_mind_and_lets_units_fade(ours):
    sights = game(attack_share=late(0.1), met_aviary=1, met_knight=9, fresh_knight=0.1)
    assert ours.confidences(sights)[-1, AIR] > 0.9


def test_scouts_go_out_only_while_the_opponent_keeps_calm():
    observations = game(40, attack_age={10: 9000, 30: 9000, 31: 600, 32: 9000})[[10, 30, 31, 32]]
    masks = np.ones((4, 9), bool)
    masks[3, SCOUT] = False
    assert scout_harder(observations, masks).tolist() == [WAIT, SCOUT, WAIT, WAIT]


def test_a_declaration_waits_for_confidence_or_the_last_call(ours):
    observations = game(met_bombard={60: 1}, last_call={61: 1})[59:62]
    actions = DeclareWhenSure(ours)(observations, np.ones((3, 9), bool))
    assert actions.tolist() == [WAIT, declare(STYLES[SUPERWEAPON]), declare(STYLES[BUNKER])]
