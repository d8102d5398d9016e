"""The hierarchical model of Schadd (2007), over the observations of RTS-Classify-v0.

Arrays are [game, step, ...]. A step's confidences depend on no later step.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from rts_gym.envs.classify.evidence import COUNT_SCALE, UNITS_SCALE, Feature, amounts
from rts_gym.envs.classify.steps import STEP_TICKS
from rts_gym.envs.classify.styles import DEFENSIVE, FAMILIES, STYLES
from rts_gym.errors import InputError
from rts_gym.rules.tables import TICKS_PER_SECOND

DISCOUNT = 0.2  # the paper's delta; its pi is the rest
SHARES = np.linspace(0, 1, 501)  # at which the fuzzy sets are tabulated
BLUR = 0.01  # of each recorded game's share

# The paper's appendix, carried over by role: 1 for an attacker or a tower, 100 for a super weapon
# or a unit of the last tier, and from 5 to 150 for the buildings that lead to that tier.
TENDENCIES: dict[str, dict[str, float]] = {
    "aggressive-infantry": {"footman": 1, "archer": 1},
    "aggressive-cavalry": {"knight": 1, "paladin": 1},
    "aggressive-air": {"gryphon_rider": 1, "flying_machine": 1},
    "aggressive-sea": {"destroyer": 1, "battleship": 1},
    "defensive-bunker": {"guard_tower": 1, "cannon_tower": 1},
    "defensive-tech": {
        "keep": 5,
        "castle": 25,
        "church": 25,
        "mage_tower": 150,
        "paladin": 100,
        "mage": 100,
    },
    "defensive-superweapon": {"bombard": 100},
}

Floats = NDArray[np.float32]


class Detector(NamedTuple):
    """An attack is a window of time in which the player loses more than a share of all it has."""

    window_seconds: int = 30
    threshold_percent: float = 10

    @property
    def steps(self) -> int:
        return self.window_seconds * TICKS_PER_SECOND // STEP_TICKS

    def alarms(self, observations: Floats) -> NDArray[np.bool_]:
        """Whether the window that ends with each step is an attack."""
        lost = amounts(observations[..., Feature.OWN_LOSSES], COUNT_SCALE).round().cumsum(axis=1)
        owned = amounts(observations[..., Feature.OWN_UNITS], UNITS_SCALE).round()
        starts = np.maximum(np.arange(lost.shape[1]) - self.steps, 0)
        return 100 * (lost - lost[:, starts]) > self.threshold_percent * owned[:, starts]

    def attack_shares(self, observations: Floats) -> NDArray[np.float64]:
        """The share of the time so far that lies in such a window."""
        alarms = self.alarms(observations)
        steps = np.arange(alarms.shape[1])
        latest = np.maximum.accumulate(alarms * steps, axis=1)
        covered = np.minimum(np.diff(latest, axis=1, prepend=0), self.steps).cumsum(axis=1)
        return covered / np.maximum(steps, 1)


class PaperModel:
    """Its fuzzy sets come from whole recorded games, each with a style's number as its label."""

    def __init__(
        self,
        names: Sequence[str],
        games: Sequence[Floats],
        labels: Sequence[int],
        detector: Detector = Detector(),  # noqa: B008 (a tuple)
    ) -> None:
        self.detector = detector
        shares = np.array([detector.attack_shares(game[None])[0, -1] for game in games])
        is_defensive = np.array(labels) >= DEFENSIVE.start
        if is_defensive.all() or not is_defensive.any():
            raise InputError("the fuzzy sets need both aggressive and defensive games")
        sets = [_log_membership(shares[is_defensive == side]) for side in (False, True)]
        self._aggressive = softmax(sets, axis=0)[0]
        self._tendencies = np.zeros((len(names), len(STYLES)), np.float32)
        for style, table in TENDENCIES.items():
            for name, tendency in table.items():
                self._tendencies[names.index(f"sighted_{name}"), STYLES.index(style)] = tendency

    def top_level(self, observations: Floats) -> NDArray[np.float64]:
        """The confidence in each family: aggressive, then defensive."""
        aggressive = np.interp(self.detector.attack_shares(observations), SHARES, self._aggressive)
        return np.stack([aggressive, 1 - aggressive], axis=-1)

    def bottom_level(self, observations: Floats) -> NDArray[np.float64]:
        """The confidence in each style, given its family."""
        in_event = self.detector.alarms(observations) | (observations[..., Feature.SCOUTING] > 0)
        columns = self._tendencies.any(axis=1)
        sighted = amounts(observations[..., columns], COUNT_SCALE).round()
        tendencies = _most_in_each_event(sighted, in_event) @ self._tendencies[columns]
        parts = [_discounted(tendencies[..., family], in_event) for family in FAMILIES]
        return np.concatenate(parts, axis=-1)

    def confidences(self, observations: Floats) -> Floats:
        sizes = [len(STYLES[family]) for family in FAMILIES]
        families = np.repeat(self.top_level(observations), sizes, axis=-1)
        return (families * self.bottom_level(observations)).astype(np.float32)


def _log_membership(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """A smoothed histogram."""
    density = logsumexp(-0.5 * ((SHARES[:, None] - shares) / BLUR) ** 2, axis=1)
    return density - logsumexp(density)


def _most_in_each_event(sighted: Floats, in_event: NDArray[np.bool_]) -> Floats:
    """The most of each kind in view at once, since the present event began."""
    most = sighted * in_event[..., None]
    for step in range(1, most.shape[1]):
        most[:, step] = np.maximum(most[:, step], most[:, step - 1]) * in_event[:, step, None]
    return most


def _discounted(tendencies: Floats, in_event: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The paper's formula 2, from a uniform first event. An event counts while it still goes on,
    and one that shows nothing of these styles is passed over."""
    totals = tendencies.sum(axis=-1, keepdims=True)
    beliefs = tendencies / np.maximum(totals, 1e-9)
    confidences = np.full(tendencies.shape, 1 / tendencies.shape[-1])
    earlier = confidences[:, 0]  # after the events that have ended
    for step in range(1, tendencies.shape[1]):
        earlier = np.where(in_event[:, step, None], earlier, confidences[:, step - 1])
        updated = DISCOUNT * earlier + (1 - DISCOUNT) * beliefs[:, step]
        confidences[:, step] = np.where(totals[:, step] > 0, updated, earlier)
    return confidences
