"""Find the games under an env, so that a wrapper can sit at the learner's side in each."""

from typing import Any, NamedTuple

from rts_gym.envs.full.core import FullCore
from rts_gym.envs.full.env import FullEnv, FullVectorEnv
from rts_gym.errors import InputError
from rts_gym.rules import Rules


class Table(NamedTuple):
    """The place of one env's games, one after another."""

    core: FullCore
    row: int

    @property
    def tick(self) -> int:
        return int(self.core.batch.games["tick"][self.row])

    @property
    def is_over(self) -> bool:
        return bool(self.core.batch.games["over"][self.row])

    @property
    def learner(self) -> tuple[Any, int, int, Rules, int]:
        """The arguments of a PlayerView."""
        batch, episode = self.core.batch, self.core.episodes[self.row]
        return batch.games, self.row, episode.seat, batch.rules, episode.seed

    def count_illegal_action(self) -> None:
        player = self.core.batch.games[self.row].players[self.core.seats[self.row]]
        player.tally.illegal_actions += 1


def tables_under(env: Any) -> list[Table]:
    game = env.unwrapped
    if not isinstance(game, FullEnv | FullVectorEnv):
        raise TypeError(f"this wrapper needs RTS-Full-v0 from gym.make or gym.make_vec, not {game}")
    if env.action_space != game.action_space:
        raise InputError("this wrapper must come before any wrapper that changes the actions")
    return [Table(core, row) for core in cores_of(game) for row in range(len(core.seats))]


def cores_of(game: Any) -> list[Any]:
    """A batch has one for each thread, and a two-player env one for each player."""
    cores = getattr(game, "cores", None) or [game.core]
    return list(cores.values()) if isinstance(cores, dict) else cores
