"""The experiments of Schadd (2007): its model beside ours, on unseen games.

Every model learns from training games. A game that ends early is scored by its last step.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rts_agents.modelling import load_classifier
from rts_agents.modelling.paper import Detector, PaperModel
from rts_agents.modelling.policies import DeclareWhenSure, Model, scout_as_usual, scout_harder
from rts_agents.modelling.remedied import RemediedModel
from rts_baselines.modelling.benchmark import evaluate_declarations, load_declarer, share_right
from rts_baselines.modelling.recording import MINUTES, STEPS, STEPS_A_MINUTE, Tapes, record_games
from rts_gym.envs.classify.evidence import Feature
from rts_gym.envs.classify.steps import observation_names
from rts_gym.envs.classify.styles import DEFENSIVE, FAMILIES, STYLES
from rts_gym.files import FilePath
from rts_gym.game.splits import Split
from rts_gym.rules import load_rules

FIRST_STEP_OF_TABLES = 5 * STEPS_A_MINUTE  # the paper leaves out five minutes
WINDOWS = (20, 30, 40)
THRESHOLDS = (2, 5, 10, 15)  # the paper tried the last two
# Its Tables 1 and 2, by window and threshold: the confidences in aggressive and in defensive.
PAPER_PERCENT = {
    (20, 10): (45.1, 94.9),
    (30, 10): (76.3, 99.2),
    (40, 10): (57.8, 93.6),
    (20, 15): (33.2, 100.0),
    (30, 15): (52.7, 99.6),
    (40, 15): (53.1, 96.2),
}
PAIRS = len(STYLES) * (len(STYLES) - 1)
MINUTES_AFTER_CHANGE = 8

Array = NDArray[Any]
Data = dict[str, Any]


class Sets(NamedTuple):
    steady: Tapes
    changing: Tapes  # the opponent changes its style once


class Entrant(NamedTuple):
    model: Model
    scouting: str  # in the games on which it is scored
    sets: Sets


class ClockGuesser:
    """Knows only the clock, which stops when a game ends: it tells who ends games early."""

    def __init__(self, training: Tapes) -> None:
        self._clocks = np.unique(training.observations[..., Feature.CLOCK])
        self._counts = np.zeros((len(self._clocks), len(STYLES)))
        np.add.at(self._counts, (self._rows(training.observations), training.labels), 1)

    def confidences(self, features: Array) -> Array:
        counts = self._counts[self._rows(features)]
        return counts / counts.sum(axis=-1, keepdims=True)

    def _rows(self, features: Array) -> Array:
        return np.searchsorted(self._clocks[:-1], features[..., Feature.CLOCK])


def run_experiments(games: int, split: Split, jobs: int, policy: FilePath | None = None) -> Data:
    """With `games` a style in each set. `policy` is a training run, to play beside the models."""
    rules = load_rules()
    names = observation_names(rules)
    extra = {} if policy is None else {"policy": load_declarer(policy, rules)}
    usual, harder = (_record(way, games, split, jobs) for way in (scout_as_usual, scout_harder))
    # With another seed, in case the models are scored on the training split too.
    usual_lessons = Tapes(record_games(scout_as_usual, games, seed=1, jobs=jobs))
    harder_lessons = _record(scout_harder, games, "train", jobs, seed=2)
    paper, classifier = _paper_model(usual_lessons), load_classifier(names)
    lessons = [*harder_lessons.steady.games, *harder_lessons.changing.games]
    ours = RemediedModel(
        names,
        np.concatenate([game.observations for game in lessons]),
        np.concatenate([game.labels for game in lessons]),
    )
    entrants = {
        "clock": Entrant(ClockGuesser(usual_lessons), "usual", usual),
        "paper": Entrant(paper, "usual", usual),
        "paper+scouts": Entrant(_paper_model(harder_lessons.steady), "harder", harder),
        "ours": Entrant(ours, "harder", harder),
        "classifier-scouts": Entrant(classifier, "usual", usual),
        "classifier": Entrant(classifier, "harder", harder),
    }
    declarers = {"ours": DeclareWhenSure(ours), "classifier": DeclareWhenSure(classifier)} | extra
    declare = functools.partial(evaluate_declarations, games=games, split=split, jobs=jobs)
    return {
        "games": games,
        "split": split,
        "rules_digest": rules.digest,
        "styles": STYLES,
        "host_lives": float(usual.steady.is_live[:, -1].mean()),
        "detectors": list(_detectors(usual_lessons, usual.steady)),
        "paper_levels": _levels(paper, usual.steady),
        "models": {name: _scores(entrant) for name, entrant in entrants.items()},
        "declarations": {name: declare(each).summary() for name, each in declarers.items()},
    }


def _record(policy: Any, games: int, split: Split, jobs: int, seed: int = 0) -> Sets:
    record = functools.partial(record_games, policy, jobs=jobs, split=split)
    a_pair = -(-games * len(STYLES) // PAIRS)
    return Sets(Tapes(record(games, seed=seed)), Tapes(record(a_pair, seed=seed + 3, then=STYLES)))


def _paper_model(lessons: Tapes, *detector: Detector) -> PaperModel:
    games, labels = [game.observations for game in lessons.games], lessons.labels[:, 0].tolist()
    return PaperModel(observation_names(load_rules()), games, labels, *detector)


def _detectors(lessons: Tapes, tapes: Tapes) -> Iterator[Data]:
    """The paper's Tables 1 and 2: the mean confidence in the true family."""
    is_defensive = tapes.labels[:, 0] >= DEFENSIVE.start
    for threshold, window in itertools.product(THRESHOLDS, WINDOWS):
        model = _paper_model(lessons, Detector(window, threshold))
        means = tapes.played(model.top_level)[:, FIRST_STEP_OF_TABLES:].mean(axis=1)
        yield {
            "window": window,
            "threshold": threshold,
            "percent": [100 * means[is_defensive == side, side].mean() for side in (0, 1)],
            "paper_percent": PAPER_PERCENT.get((window, threshold)),
        }


def _levels(model: PaperModel, tapes: Tapes) -> Data:
    """As the paper plots them: each level alone, the bottom one given the true family."""
    top, styles = tapes.played(model.top_level), np.arange(len(STYLES))
    in_family = [np.isin(tapes.labels[:, 0], styles[family]) for family in FAMILIES]
    return {
        "top": _rounded([top[games, :, side].mean(axis=0) for side, games in enumerate(in_family)]),
        "bottom": _curves(tapes.played(model.bottom_level), tapes),
    }


def _curves(confidences: Array, tapes: Tapes) -> list[Any]:
    """The mean confidence, as [true style, style believed in, step]."""
    styles = range(len(STYLES))
    return _rounded([confidences[tapes.labels[:, 0] == style].mean(axis=0).T for style in styles])


def _scores(entrant: Entrant) -> Data:
    steady, changing = entrant.sets
    confidences = steady.played(entrant.model.confidences)
    guesses, confusions = confidences.argmax(axis=-1), {}
    for minute in MINUTES:
        step, matrix = minute * STEPS_A_MINUTE, np.zeros((len(STYLES), len(STYLES)), int)
        np.add.at(matrix, (steady.labels[:, step], guesses[:, step]), 1)
        confusions[str(minute)] = matrix
    return {
        "scouting": entrant.scouting,
        "right": {at: share_right(int(of.trace()), len(guesses)) for at, of in confusions.items()},
        "confusions": {minute: matrix.tolist() for minute, matrix in confusions.items()},
        "accuracy_curve": _rounded((guesses == steady.labels).mean(axis=0)),
        "confidence_curves": _curves(confidences, steady),
        "change": following(changing.played(entrant.model.confidences).argmax(axis=-1), changing),
    }


def following(guesses: Array, tapes: Tapes) -> Data:
    """A model has followed a change once it names the new style for a minute on end."""
    delays, curves, span = [], [], MINUTES_AFTER_CHANGE * STEPS_A_MINUTE
    for guessed, labels in zip(guesses, tapes.labels, strict=True):
        if labels[0] != labels[-1]:  # else the game ended before the change
            steps = np.argmax(labels != labels[0]) + np.arange(span + 1)
            is_right = (guessed == labels)[np.minimum(steps, STEPS - 1)]
            holds = sliding_window_view(is_right, STEPS_A_MINUTE).all(axis=1)
            delays.append(holds.argmax() / STEPS_A_MINUTE if holds.any() else np.inf)
            curves.append(is_right)
    median = float(np.percentile(delays, 50, method="higher"))
    return {
        "followed": share_right(int(np.isfinite(delays).sum()), len(delays)),
        "median_minutes": median if np.isfinite(median) else None,
        "accuracy_curve": _rounded(np.mean(curves, axis=0)),
    }


def _rounded(values: Any) -> list[Any]:
    return np.asarray(values, float).round(3).tolist()
