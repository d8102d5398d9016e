"""docs/environment.md names all that the code does, and its examples run."""

import re
from pathlib import Path

import pytest
from envs.playing import ACTIONS, FEATURES, SHORT_RULES, always, make, steps

from rts_gym.envs.tasks import Options

MANUAL = (Path(__file__).parents[2] / "docs" / "environment.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def names_in(heading):
    """The names in the first column of a section's tables, with placeholders filled in."""
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(<\w+>)` \|(.*)", MANUAL, re.MULTILINE)
    kinds = {placeholder: quoted(cell) for placeholder, cell in rows}
    names = set()
    for name in quoted("".join(re.findall(r"^\| (`\w[^|]*)", section, re.MULTILINE))):
        stem, placeholder = re.fullmatch(r"(\w+)(<\w+>)?", name).groups()
        names |= {stem + kind for kind in kinds.get(placeholder, [""])}
    return names


def test_the_tables_name_exactly_what_the_code_has():
    *_, (*_, info) = steps(make(rules=SHORT_RULES), always("wait"))
    assert names_in("Actions") == set(ACTIONS)
    assert names_in("Observation") == set(FEATURES)
    assert names_in("Options") == {*Options.model_fields, "render_mode"}
    assert names_in("Reward") == set(info["reward_terms"])
    assert names_in("Endings and info") == set(info)
    assert f"Box(0, 1, ({len(FEATURES)},), float32)" in MANUAL
    assert f"Discrete({len(ACTIONS)})" in MANUAL


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(example):
    exec(example, {})
