"""The experiments of Schadd (2007): its model beside ours, on unseen games.

Every model learns from training games. A game that ends early is scored by its last step.
"""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rts_agents.modelling import load_classifier
from rts_agents.modelling.paper import Detector, PaperModel
from rts_agents.modelling.policies import DeclareWhenSure, Model, scout_as_usual, scout_harder
from rts_agents.modelling.remedied import RemediedModel
from rts_baselines.modelling.benchmark import evaluate_declarations, share_right
from rts_baselines.modelling.recording import MINUTES, STEPS, STEPS_A_MINUTE, Tapes, record_games
from rts_gym.envs.classify.evidence import Feature
from rts_gym.envs.classify.steps import observation_names
from rts_gym.envs.classify.styles import DEFENSIVE, FAMILIES, STYLES
from rts_gym.game.splits import Split
from rts_gym.rules import load_rules

FIRST_STEP_OF_TABLES = 5 * STEPS_A_MINUTE  # the paper leaves out five minutes
WINDOWS = (20, 30, 40)
THRESHOLDS = (2, 5, 10, 15)  # the paper tried the last two
DETECTORS = [Detector(window, threshold) for threshold in THRESHOLDS for window in WINDOWS]
# Its Tables 1 and 2, by window and threshold: the confidences in aggressive and in defensive.
PAPER_PERCENT: dict[tuple[int, float], tuple[float, float]] = {
    (20, 10): (45.1, 94.9),
    (30, 10): (76.3, 99.2),
    (40, 10): (57.8, 93.6),
    (20, 15): (33.2, 100.0),
    (30, 15): (52.7, 99.6),
    (40, 15): (53.1, 96.2),
}
SCOUTING = {"usual": scout_as_usual, "harder": scout_harder}  # ours is the last
PAIRS = len(STYLES) * (len(STYLES) - 1)
MINUTES_AFTER_CHANGE = 8

Array = NDArray[Any]
Data = dict[str, Any]


class Sets(NamedTuple):
    steady: Tapes
    changing: Tapes  # the opponent changes its style once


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


def run_experiments(games: int, split: Split, jobs: int) -> Data:
    """With `games` a style in each set that is scored, and half as many to learn from."""
    rules = load_rules()
    data: Data = {"games": games, "split": split, "rules_digest": rules.digest, "models": {}}
    for way, scout in SCOUTING.items():
        # With another seed, in case the models are scored on the training split too.
        lessons = _record(scout, -(-games // 2), "train", jobs, seed=2)
        models, exams = _learn_models(lessons), _record(scout, games, split, jobs, seed=0)
        data["models"][way] = {name: _scores(model, exams) for name, model in models.items()}
        if scout is scout_as_usual:
            data |= _as_in_the_paper(lessons.steady, exams.steady)
    players = {name: DeclareWhenSure(models[name]) for name in ("ours", "classifier")}
    data["declarations"] = {
        name: evaluate_declarations(player, games=games, split=split, jobs=jobs).summary()
        for name, player in players.items()
    }
    return data


def _learn_models(lessons: Sets) -> dict[str, Model]:
    names, steady = observation_names(load_rules()), lessons.steady
    games = [*steady.games, *lessons.changing.games]
    features = np.concatenate([game.observations for game in games])

    def accuracy(model: PaperModel) -> float:
        return (steady.played(model.confidences).argmax(axis=-1) == steady.labels).mean()

    return {
        "clock": ClockGuesser(steady),
        "paper": _paper_model(steady, Detector()),
        "retuned": max((_paper_model(steady, detector) for detector in DETECTORS), key=accuracy),
        "ours": RemediedModel(names, features, np.concatenate([game.labels for game in games])),
        "classifier": load_classifier(names),
    }


def _as_in_the_paper(lessons: Tapes, exams: Tapes) -> Data:
    return {
        "host_lives": float(exams.is_live[:, -1].mean()),
        "detectors": list(_detectors(lessons, exams)),
        "paper_levels": _levels(_paper_model(lessons, Detector()), exams),
    }


def _record(policy: Any, games: int, split: Split, jobs: int, seed: int) -> Sets:
    record = functools.partial(record_games, policy, jobs=jobs, split=split)
    a_pair = -(-games * len(STYLES) // PAIRS)
    return Sets(Tapes(record(games, seed=seed)), Tapes(record(a_pair, seed=seed + 1, then=STYLES)))


def _paper_model(lessons: Tapes, detector: Detector) -> PaperModel:
    games, labels = [game.observations for game in lessons.games], lessons.labels[:, 0].tolist()
    return PaperModel(observation_names(load_rules()), games, labels, detector)


def _detectors(lessons: Tapes, tapes: Tapes) -> Iterator[Data]:
    """The paper's Tables 1 and 2: the mean confidence in the true family."""
    is_defensive = tapes.labels[:, 0] >= DEFENSIVE.start
    for detector in DETECTORS:
        model = _paper_model(lessons, detector)
        means = tapes.played(model.top_level)[:, FIRST_STEP_OF_TABLES:].mean(axis=1)
        yield {
            **detector._asdict(),
            "percent": [100 * means[is_defensive == side, side].mean() for side in (0, 1)],
            "paper_percent": PAPER_PERCENT.get(detector),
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


def _scores(model: Model, exams: Sets) -> Data:
    steady, changing = exams
    confidences = steady.played(model.confidences)
    guesses, confusions = confidences.argmax(axis=-1), {}
    for minute in MINUTES:
        step, matrix = minute * STEPS_A_MINUTE, np.zeros((len(STYLES), len(STYLES)), int)
        np.add.at(matrix, (steady.labels[:, step], guesses[:, step]), 1)
        confusions[str(minute)] = matrix
    return {
        "right": {at: share_right(int(of.trace()), len(guesses)) for at, of in confusions.items()},
        "confusions": {minute: matrix.tolist() for minute, matrix in confusions.items()},
        "accuracy_curve": _rounded((guesses == steady.labels).mean(axis=0)),
        "confidence_curves": _curves(confidences, steady),
        "change": following(changing.played(model.confidences).argmax(axis=-1), changing),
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
