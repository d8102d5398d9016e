"""The tactician as an arena agent."""

from rts_agents.micro.searches import WORK, Thinker
from rts_agents.micro.tactician.search import Tactics, think

PLAYOUT_FRAMES = 200


class Tactician(Thinker):
    name, memory, think = "tactician", Tactics, think

    def __init__(self, work: int = WORK, milliseconds: float | None = None) -> None:
        super().__init__(work, milliseconds)
        self._studies["playout_frames"] = PLAYOUT_FRAMES


tactician = Tactician()
