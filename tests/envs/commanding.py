"""Play RTS-FullUnits-v0 by names, and in staged games."""

from typing import Any

import gymnasium as gym
import numpy as np
from staging import Stage

UNITS_ID = "rts_gym:RTS-FullUnits-v0"


def make(**options: Any) -> Any:
    return gym.make(UNITS_ID, **options).unwrapped


def random_action(env: Any, mask: np.ndarray, dice: np.random.Generator, legal: float = 1.0) -> Any:
    """Each head is legal with that chance, and often its ordinary choice, so that things happen."""
    heads = np.split(mask, np.cumsum([len(choices) for choices in env.heads.values()])[:-1])
    action = [
        dice.choice(np.flatnonzero(head) if dice.random() < legal else len(head)) for head in heads
    ]
    return np.array(action) * (dice.random(5) > [0, 0.5, 0.5, 0, 0])


def rush(env: Any, observation: dict, mask: np.ndarray) -> np.ndarray:
    """Makes ten peasants and then footmen, and attacks with six."""
    seen = dict(zip(env.observation_names, observation["features"], strict=True))
    table = dict(zip(env.column_names, observation["entities"].T, strict=True))
    needs_wood = seen["miners"] > 0.2 and seen["choppers"] < 0.1
    wishes = {
        ("harvest_wood" if needs_wood else "harvest_gold",): (
            table["idle"] * table["worker"]
        ).any(),
        ("build_farm",): seen["spare_food"] < 0.3 and not seen["coming_farm"],
        ("train_peasant",): seen["own_peasant"] < 0.45,
        ("build_barracks",): not (seen["own_barracks"] or seen["coming_barracks"]),
        ("train_footman",): True,
        ("attack_move", "by_idle_soldiers"): seen["army_size"] > 0.33,
        (): True,
    }
    wanted = (names for names, is_wanted in wishes.items() if is_wanted)
    legal = (names for names in wanted if all(mask[env.action_names.index(n)] for n in names))
    return env.action_of(*next(legal))


class Command:
    """An env whose game is a staged one. The learner has `seat`, and the other does nothing."""

    def __init__(self, stage: Stage, seat: int = 0, **options: Any) -> None:
        self.env, self.stage, self.seat = make(ticks_per_step=1, **options), stage, seat
        self.env.reset(seed=0)
        batch = self.env.core.batch
        batch.games, batch._controllers = stage.games, [{}, {}]
        self.env.core.take_seat(0, seat)

    def look(self) -> dict:
        self.env.core.look()
        return self.env.core.observation(0)

    def give(self, *choices: str) -> str:
        """Returns the refusal."""
        self.look()
        return self.env.step(self.env.action_of(*choices))[4]["refusal"]

    def allows(self, choice: str) -> bool:
        self.look()
        return self.env.action_masks()[self.env.action_names.index(choice)]

    def row(self, piece: Any) -> str:
        """Such as "own_3" or "enemy_0"."""
        self.look()
        row = self.env.core._listed[0].tolist().index(piece.id)
        return self.env.heads["where"][5 + row].removeprefix("at_")

    def entity(self, piece: Any) -> dict[str, float]:
        """The columns that are not 0."""
        table = self.look()["entities"]
        row = table[self.env.core._listed[0].tolist().index(piece.id)].tolist()
        return {
            name: value for name, value in zip(self.env.column_names, row, strict=True) if value
        }
