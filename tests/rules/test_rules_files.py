"""Users' rules files."""

import re
import tomllib
from pathlib import Path

import pytest
from pydantic import BaseModel
from staging import Stage

from rts_gym.game.match import Fixture, play
from rts_gym.game.state import Order
from rts_gym.rules import load_rules, schema

MANUAL = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
PIKEMAN = """
[units.pikeman]
made_at = "hall"
cost = { gold = 50, ticks = 10 }
hp = 70
sight = 4
step_ticks = 5
weapon = { basic = 100, reload = 10, range = 2 }
"""


def test_a_file_changes_only_what_it_names(toml_file):
    rules = load_rules(toml_file("[units.footman]\nhp = 99\ncost.gold = 1"))
    footman = rules.spec.units["footman"]
    assert (footman.hp, footman.cost.gold, footman.cost.ticks, footman.armour) == (99, 1, 360, 2)
    assert rules.digest != load_rules().digest == load_rules(toml_file("")).digest
    assert load_rules().spec.units["footman"].hp == 60


def test_an_added_unit_can_be_trained_and_fights(toml_file):
    stage = Stage(rules=toml_file(PIKEMAN))
    stage.view().release()
    assert not stage.view().make("pikeman")
    stage.run(10)
    stage.units(0, "pikeman")[0].command(Order.ATTACK_MOVE, (60, 3))
    stage.run(1500)
    assert stage.game.over


@pytest.mark.parametrize("agent", ["soldiers-rush", "manager", "manager-2008", "manager-macro"])
def test_an_added_unit_needs_no_change_to_the_opponents(toml_file, agent):
    (record,) = play(agent, "passive", [Fixture("small", 0, 0)], toml_file(PIKEMAN))
    assert record.outcome == "win"


def test_scripts_play_by_changed_rules(toml_file):
    rules = toml_file("units.footman.eats = 3\nbuildings.farm.feeds = 5")
    (record,) = play("soldiers-rush", "passive", [Fixture("small", 0, 0)], rules)
    assert record.outcome == "win"


TOO_MANY = "\n".join(PIKEMAN.replace("pikeman", f"pikeman_{number}") for number in range(16))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("units.footman.hp = 0", "units.footman.hp"),
        ("units.footman.hp = 30001", "30000"),
        ("units.footman.hp = true", "integer"),
        ("units.footman.hp = 1.5", "integer"),
        ("units.footman.armor = 3", "units.footman.armor"),
        ("units.footmen.hp = 3", "units.footmen.cost: Field required"),
        ("units = 3", "units"),
        ("format_version = 2", "format_version"),
        ("[units.footman", "line 1|end of document"),
        ("units.archer.weapon.range = 9", "up to the sight"),
        ("units.footman.requires = ['armoury']", "'armoury' is not one of"),
        ("units.footman.made_at = 'peasant'", "'peasant' is not one of"),
        ("upgrades.sword_1.affects = ['sword_2']", "'sword_2' is not one of"),
        ("buildings.hall.upgrades = 'castle'", "'castle' is not one of"),
        ("buildings.keep.side = 3", "must have the side"),
        (
            "buildings.barracks.requires = ['castle']",
            "circle: .*keep needs barracks",
        ),
        ("buildings.farm = { side = 4, upgrades = 'hall' }", "farm must be a building that"),
        ("units.peasant.worker = false", "must be a worker"),
        ("units.peasant.domain = 'air'", "must be land"),
        (PIKEMAN.replace("pikeman", "farm"), "share a name"),
        (TOO_MANY, "48 units"),
        ("# é".encode("cp1252"), "UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_names_itself_and_the_cause(toml_file, text, message):
    path = toml_file(text)
    with pytest.raises(ValueError, match=f"{re.escape(str(path))}.*({message})"):
        load_rules(path)


def test_the_manual_explains_every_key():
    models = [item for item in vars(schema).values() if isinstance(item, type(BaseModel))]
    keys = {key for model in models for key in model.model_fields}
    assert {key for key in keys if not re.search(rf"`\[?{key}\b", MANUAL)} == set()


def test_the_manual_s_example_loads(toml_file):
    (example,) = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert set(tomllib.loads(example)["units"]) <= set(load_rules(toml_file(example)).names)
