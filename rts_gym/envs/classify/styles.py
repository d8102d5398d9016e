"""The seven styles, in the order of actions, labels and confidences."""

from typing import Literal, get_args

Style = Literal[
    "aggressive-infantry",
    "aggressive-cavalry",
    "aggressive-air",
    "aggressive-sea",
    "defensive-bunker",
    "defensive-tech",
    "defensive-superweapon",
]
STYLES: tuple[Style, ...] = get_args(Style)
AGGRESSIVE, DEFENSIVE = FAMILIES = slice(0, 4), slice(4, 7)  # of STYLES
