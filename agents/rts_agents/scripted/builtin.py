"""The build orders that come with the package."""

from pathlib import Path

from rts_agents.scripted.agent import load_build_order

_FOLDER = Path(__file__).with_name("orders")

passive = load_build_order(_FOLDER / "passive.toml")
soldiers_rush = load_build_order(_FOLDER / "soldiers-rush.toml")
knights_rush = load_build_order(_FOLDER / "knights-rush.toml")
knights_rush_2004 = load_build_order(_FOLDER / "knights-rush-2004.toml")
land_attack = load_build_order(_FOLDER / "land-attack.toml")
aggressive_infantry = load_build_order(_FOLDER / "aggressive-infantry.toml")
aggressive_cavalry = load_build_order(_FOLDER / "aggressive-cavalry.toml")
aggressive_air = load_build_order(_FOLDER / "aggressive-air.toml")
aggressive_sea = load_build_order(_FOLDER / "aggressive-sea.toml")
defensive_bunker = load_build_order(_FOLDER / "defensive-bunker.toml")
defensive_tech = load_build_order(_FOLDER / "defensive-tech.toml")
defensive_superweapon = load_build_order(_FOLDER / "defensive-superweapon.toml")
