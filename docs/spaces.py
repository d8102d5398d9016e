"""Write spaces.md from the environments themselves: python docs/spaces.py"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import gymnasium as gym

PAGE = Path(__file__).with_name("spaces.md")
INTRODUCTION = """# Features and actions by index

`python docs/spaces.py` writes this page from the code, for each environment with its default
options. Its own page says what the names mean. In a program, look a name up in `env.unwrapped`,
since options and rules move the indexes.
"""
NAMES_A_ROW = 5
# By id: its page, and the attributes that name its features and actions.
ENVS = {
    "RTS-Full-v0": ("environment.md", "action_names", "observation_names"),
    "RTS-FullUnits-v0": ("units.md", "heads", "column_names", "plane_names"),
    "RTS-Micro-v0": ("micro.md", "action_names", "observation_names"),
    "RTS-Classify-v0": ("classify.md", "action_names", "observation_names"),
}


def table(title: str, names: Sequence[str]) -> Iterator[str]:
    yield f"### `{title}`\n"
    yield "| Index | " + " | ".join(f"+{step}" for step in range(NAMES_A_ROW)) + " |"
    yield "|---" * (NAMES_A_ROW + 1) + "|"
    for first in range(0, len(names), NAMES_A_ROW):
        row = " | ".join(f"`{name}`" for name in names[first : first + NAMES_A_ROW])
        yield f"| {first} | {row} |"
    yield ""


def lines() -> Iterator[str]:
    yield INTRODUCTION
    for env_id, (page, *attributes) in ENVS.items():
        env = gym.make(f"rts_gym:{env_id}").unwrapped
        yield f"## [{env_id}]({page})\n"
        for attribute in attributes:
            names = getattr(env, attribute)
            if attribute == "heads":  # the later ones only count rows and tiles
                attribute, names = 'heads["order"]', names["order"]
            yield from table(attribute, names)


def text() -> str:
    return "\n".join(lines())


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
