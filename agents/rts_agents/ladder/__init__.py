"""Ten opponents of rising strength, each a mixture of strategies; see docs/ladder.md."""

from rts_agents.ladder.levels import LEVELS, ladder
from rts_agents.ladder.mixture import Mixture

__all__ = ["LEVELS", "Mixture", "ladder"]
