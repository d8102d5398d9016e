import re
from pathlib import Path

import numpy as np
import pytest
from arena.fights import Stage, attack

from rts_gym.arena.batch import Batch
from rts_gym.arena.predict import Predictor
from rts_gym.arena.scenarios import SCENARIOS, load_scenario, random_mix
from rts_gym.arena.units import PROTOSS, load_units
from rts_gym.rules import load_rules

MANUAL = (Path(__file__).parents[2] / "docs/arena.md").read_text("utf-8")
FIXED = {"scatter": False, "shift": False, "stagger": False}


def start(seed, **changes):
    batch = Batch(1)
    batch.start(0, load_scenario("protoss-8", **changes), seed, (None, None))
    armies = batch.bouts[0].fight.armies
    return np.array([armies["x"], armies["y"], armies["loaded_at"]])


@pytest.mark.parametrize("switch", FIXED)
def test_each_randomiser_has_a_switch(switch):
    assert np.array_equal(start(1, **FIXED), start(2, **FIXED))
    changes = FIXED | {switch: True}
    assert np.array_equal(start(1, **changes), start(1, **changes))
    assert not np.array_equal(start(1, **changes), start(2, **changes))


@pytest.mark.parametrize("mirrored", [True, False])
def test_armies_start_as_images_if_mirrored(mirrored):
    places = start(5, mirrored=mirrored)[:2]
    assert np.array_equal(places[:, 0], -places[:, 1]) == mirrored


def test_armies_are_read_from_text():
    scenario = load_scenario(" Dark Templar: 1, zealot:2 VS siege-tank:1")
    assert scenario.first == ("dark_templar", "zealot", "zealot")
    assert scenario.second == ("siege_tank",)
    assert all(f"`{name}` | `{armies}`" in MANUAL for name, armies in SCENARIOS.items())


def test_a_random_mix_has_the_size_and_types_asked_for():
    army = random_mix(24, 3, seed=1).first
    assert (len(army), len(set(army))) == (24, 3)


@pytest.mark.parametrize(
    ("text", "changes", "message"),
    [
        ("marines-4", {}, "unknown scenario"),
        ("zealot:1 vs zealot:1 vs zealot:1", {}, "unknown scenario"),
        ("zealot:0", {}, "counts start at 1"),
        ("zealot:60,dragoon:5", {}, "64 units"),
        ("kiting", {"gap": 2000}, "the field must be"),
        ("kiting", {"scater": False}, "scater"),
    ],
)
def test_bad_scenarios_are_refused(text, changes, message):
    with pytest.raises(ValueError, match=message):
        load_scenario(text, **changes)


def test_the_manuals_unit_file_changes_and_adds_units(tmp_path):
    path = tmp_path / "units.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert load_units(path).names[:8] == PROTOSS
    stage = Stage([("dragoon", 0, 0)], [("hydralisk", 224, 0)], units=path)
    stage.run(1, [attack(0)])
    assert stage.wounds(stage.east) == [15]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format_version = 2", "format_version"),
        ("[units.zealot]\narmor = 2", "units.zealot.armor"),
        ("[units.zealot]\nspeed = nan", "units.zealot.speed"),
        ("[units.zealot]\nshields = 30000", "add up to"),
        ("[units.zealot]\nmin_range = 99", "min_range"),
        ("[units.reaver]\nsplash = [60, 40, 20]", "inner to the outer"),
        ("[units.zealot.weapon]\ncooldown = 0", "units.zealot.weapon.cooldown"),
        ("[units.priest]\nmana = 4", "over mana"),
        ("[units.priest.spell]\neffect = 'storm'", "storm spell needs radius and waves and most"),
        ("[units.ghost]\nspeed = 4", "units.ghost.hp"),
    ],
)
def test_bad_unit_files_name_the_fault(tmp_path, text, message):
    (tmp_path / "units.toml").write_text(text)
    with pytest.raises(ValueError, match=message):
        load_units(tmp_path / "units.toml")


def test_predictions_favour_numbers_health_and_the_air():
    predict, five = Predictor().predict, [("footman", 60)] * 5
    assert predict(five, five).advantage == 0
    assert predict(five, five[:3]).advantage == -predict(five[:3], five).advantage > 0.5
    assert predict([("footman", 20)] * 5, five).own_survivors == 0
    assert predict([("gryphon_rider", 100)], five[:1])[:4] == (1, 0, 1, 0)
    assert predict(five * 40, five * 20).advantage > 0.5
    assert (predict(five, []).advantage, predict([], []).advantage) == (1, 0)


def test_predictions_follow_the_games_rules(tmp_path):
    (tmp_path / "rules.toml").write_text("[units.footman]\nweapon = { piercing = 90 }")
    armies = [("footman", 60)], [("knight", 90)]
    assert Predictor().predict(*armies).advantage < 0
    assert Predictor(load_rules(tmp_path / "rules.toml")).predict(*armies).advantage > 0


@pytest.mark.parametrize(("unit", "message"), [(("orc", 9), "orc"), (("mage", 0), "at least 1")])
def test_bad_predictions_are_refused(unit, message):
    with pytest.raises(ValueError, match=message):
        Predictor().predict([unit], [("footman", 60)])
