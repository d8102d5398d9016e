"""The default model at work in running games."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_agents.modelling.classifier import load_classifier
from rts_gym.compiled import new_records, recognised
from rts_gym.envs.classify.evidence import Evidence, evidence_names, look
from rts_gym.envs.classify.styles import STYLES
from rts_gym.files import FilePath
from rts_gym.game.knowledge import Knowledge
from rts_gym.rules import Rules


class Beliefs:
    """Follows one player in each of `count` games."""

    def __init__(self, count: int, rules: Rules, model: FilePath | None = None) -> None:
        names = evidence_names(rules)
        self._classifier = load_classifier(names, model)
        self._evidences = new_records(Evidence, count)
        self._features = np.zeros((count, len(names)), np.float32)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._evidences = recognised(self._evidences, Evidence)

    def forget(self, rows: Any) -> None:
        """For games that have just begun."""
        self._evidences[rows] = 0

    def update(self, games: Any, seats: NDArray[np.int64]) -> NDArray[np.float32]:
        """Confidences as [game, style]."""
        look(games, seats, self._evidences, self._features)
        return self._classifier.confidences(self._features)


class Recogniser:
    """For an agent: call `update` at each decision. `model` is a folder from `learn-styles`."""

    def __init__(self, model: FilePath | None = None) -> None:
        self.model = model
        self.confidences: dict[str, float] = dict.fromkeys(STYLES, 1 / len(STYLES))
        self._beliefs: Beliefs | None = None
        self._seats = np.zeros(1, np.int64)
        self._tick = 0

    @property
    def style(self) -> str:
        """The likeliest."""
        return max(self.confidences, key=self.confidences.__getitem__)

    def update(self, view: Knowledge) -> dict[str, float]:
        """Take in what the player has seen. Returns `confidences`: by style, and summing to 1."""
        if self._beliefs is None or view.tick < self._tick:  # a new game
            self._beliefs = Beliefs(1, view.rules, self.model)
        games, index, self._seats[0] = view._at
        (row,) = self._beliefs.update(games[index : index + 1], self._seats).tolist()
        self.confidences, self._tick = dict(zip(STYLES, row, strict=True)), view.tick
        return self.confidences
