"""The manuals of the envs name all that the code does."""

import itertools
import re
from pathlib import Path

from envs import classifying, commanding, fighting
from envs.playing import ACTIONS, FEATURES, SHORT_RULES, always, make, steps

import rts_gym
from rts_gym.envs.classify import tasks as classify_tasks
from rts_gym.envs.full.planes import PLANE_NAMES
from rts_gym.envs.full.tasks import Options
from rts_gym.envs.micro import tasks as micro_tasks
from rts_gym.envs.parallel.army import AgentOptions
from rts_gym.envs.units.tasks import UnitsOptions

DOCS = Path(__file__).parents[2] / "docs"
FULL, MICRO = ((DOCS / name).read_text("utf-8") for name in ("environment.md", "micro.md"))
UNITS = (DOCS / "units.md").read_text("utf-8")
MULTI_AGENT = (DOCS / "multi-agent.md").read_text("utf-8")
CLASSIFY = (DOCS / "classify.md").read_text("utf-8")


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def names_in(manual, heading):
    """The names in the first column of a section's tables, with placeholders filled in."""
    section = manual.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(<\w+>)` \|(.*)", manual, re.MULTILINE)
    kinds = {placeholder: quoted(cell) for placeholder, cell in rows}
    names = set()
    section = section.split("| Placeholder")[0]
    for name in quoted("".join(re.findall(r"^\| (`[\w<][^|]*)", section, re.MULTILINE))):
        parts = [kinds.get(part, [part]) for part in re.split(r"(<\w+>)", name)]
        names |= set(map("".join, itertools.product(*parts)))
    return names


def test_the_tables_name_exactly_what_the_code_has():
    *_, (*_, info) = steps(make(rules=SHORT_RULES), always("wait"))
    assert names_in(FULL, "Actions") == set(ACTIONS)
    assert names_in(FULL, "Observation") == set(FEATURES)
    assert names_in(FULL, "Planes") == set(PLANE_NAMES)
    assert names_in(FULL, "Options") == {*Options.model_fields, "render_mode"}
    assert names_in(FULL, "Reward") == set(info["reward_terms"])
    assert names_in(FULL, "Endings and info") == set(info)
    assert f"Box(0, 1, ({len(FEATURES)},), float32)" in FULL
    assert f"Discrete({len(ACTIONS)})" in FULL


def test_the_micro_tables_name_exactly_what_the_code_has():
    env = fighting.make("protoss-5").unwrapped
    *_, (*_, info) = fighting.steps(env, fighting.idle)
    assert names_in(MICRO, "Actions") == set(env.action_names)
    assert names_in(MICRO, "Observation") == set(env.observation_names)
    heroes = fighting.make("heroes-5").unwrapped
    added = {*heroes.action_names, *heroes.observation_names}
    added -= {*env.action_names, *env.observation_names}
    assert names_in(MICRO, "Hero battles") == {name for name in added if "_is_" not in name}
    assert names_in(MICRO, "Options") == {*micro_tasks.Options.model_fields, "render_mode"}
    assert names_in(MICRO, "Reward") == set(info["reward_terms"])
    assert names_in(MICRO, "Endings and info") == set(info)
    assert f"Box(0, 1, ({len(env.observation_names)},), float32)" in MICRO
    assert f"MultiDiscrete([{len(env.action_names)}] * 5)" in MICRO


def test_the_units_tables_name_exactly_what_the_code_has():
    env, heads = commanding.make(own_rows=2, enemy_rows=2), {"order", "who", "where", "x", "y"}
    rows = "| `<row>` | `0`, `1` |\n| `<tile>` | " + ", ".join(f"`{n}`" for n in range(64))
    kinds = "\n".join(re.findall(r"^\| `<\w+>` .*", FULL, re.MULTILINE))
    assert names_in(f"{UNITS}{kinds}\n{rows}", "Actions") - heads == set(env.action_names)
    assert names_in(UNITS, "Observation") == set(env.column_names)
    assert names_in(UNITS, "Options") == {*UnitsOptions.model_fields, "render_mode"}
    env = commanding.make()
    assert f"MultiDiscrete({env.action_space.nvec.tolist()})" in UNITS
    assert all(str(space.shape) in UNITS for space in env.observation_space.values())


def test_the_local_observation_table_names_exactly_what_the_code_has():
    env = rts_gym.parallel_env("RTS-Micro-v0", scenario="protoss-5")
    kinds = "\n".join(re.findall(r"^\| `<\w+>` .*", MICRO, re.MULTILINE))
    documented = names_in(MULTI_AGENT + kinds, "An agent for each unit")
    assert documented == {*env.observation_names, *AgentOptions.model_fields}
    assert f"({len(env.observation_names)},)" in MULTI_AGENT


def test_the_classify_tables_name_exactly_what_the_code_has():
    env = classifying.make().unwrapped
    info = env.step(len(env.action_names) - 1)[4]
    assert names_in(CLASSIFY, "Actions") == set(env.action_names)
    assert names_in(CLASSIFY, "Observation") == set(env.observation_names)
    assert names_in(CLASSIFY, "Options") == {*classify_tasks.Options.model_fields, "render_mode"}
    assert names_in(CLASSIFY, "Reward") == set(info["reward_terms"])
    assert names_in(CLASSIFY, "Endings and info") == set(info)
    assert f"Box(0, 1, ({len(env.observation_names)},), float32)" in CLASSIFY
