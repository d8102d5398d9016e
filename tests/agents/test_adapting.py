"""The manager names its enemy's style, and answers it."""

import pytest
from staging import Stage

from rts_agents.manager import AdaptingStrategy, ScoutingRecon, Team, TeamWithoutModel, shipped_book
from rts_agents.manager.messages import ArmyOrder, EnemyPlan, EnemyStyle
from rts_agents.scripted.styles import STYLE_NAMES
from rts_agents.strategies import StrategyAgent
from rts_gym.game.registry import load_agent
from rts_gym.game.state import Stance

MINUTE = 1800


def run(stage, team, ticks, opponent=None):
    for _ in range(ticks // 30):
        if stage.tick % 60 == 0:
            team.act(stage.view())
        if opponent:
            opponent.decide()
        stage.run(30)
    return stage.view()


def told(style, stage, **numbers):
    """A team that has been told the style, and whose army stays at home."""
    book = shipped_book().changed({"standard": 1}, **numbers)
    team = Team(book, recon=ScoutingRecon, tactics=None)
    team.planner_for(stage.view()).memory.add(EnemyStyle(style))
    return team


def named_after_eight_minutes(team, style):
    stage = Stage(map="coast", seed=1, habits=True)
    opponent = load_agent(style).controller(stage.games, stage.rules)
    opponent.start(0, 1, 1)
    run(stage, team, 8 * MINUTE, opponent)
    return team.planner.memory.first(EnemyStyle)


@pytest.mark.parametrize("style", ["aggressive-infantry", "aggressive-sea", "defensive-bunker"])
def test_recon_names_the_style_unless_the_model_is_off(style):
    assert named_after_eight_minutes(Team(), style) == EnemyStyle(style)
    assert named_after_eight_minutes(TeamWithoutModel(), style) is None


def test_every_style_has_an_answer():
    assert set(AdaptingStrategy.ANSWERS) == set(STYLE_NAMES)


@pytest.mark.parametrize(
    ("style", "made"), [("aggressive-cavalry", "arrow_1"), ("defensive-bunker", "ballista")]
)
def test_an_answer_makes_what_the_usual_game_does_not(style, made):
    for name, expected in (style, True), (None, False):
        stage = Stage(map="medium")
        team = told(name, stage, archers_per_upgrade=30)
        assert (run(stage, team, 8 * MINUTE).count(made) > 0) == expected


def test_an_answer_is_dropped_when_the_style_is_withdrawn():
    stage = Stage(map="medium")
    team = told("defensive-bunker", stage)
    run(stage, team, 6 * MINUTE)
    assert "achieve('ballista'" in team.planner.tree()
    team.planner.memory.replace(EnemyStyle(None))
    run(stage, team, team.THINK_TICKS)
    assert "achieve('ballista'" not in team.planner.tree()


@pytest.mark.parametrize(
    ("numbers", "minutes", "plan"),
    [
        (
            {"workers": 12, "barracks_at": 7, "workers_per_barracks": 3, "attack_size": 30},
            5,
            "rush",
        ),
        ({"workers": 50, "barracks_at": 50, "halls": 2, "home_halls": 1, "hall_at": 8}, 6, "greed"),
        ({"workers": 40, "mage": 5, "halls": 2, "hall_at": 8, "tech_at": 14}, 8, "tech"),
    ],
)
def test_recon_names_the_plan_unless_the_model_is_off(numbers, minutes, plan):
    def named(team):
        stage = Stage(map="small", seed=3, habits=True)
        opponent = StrategyAgent(plan, numbers).controller(stage.games, stage.rules)
        opponent.start(0, 1, 3)
        run(stage, team, minutes * MINUTE, opponent)
        return team.planner.memory.first(EnemyPlan)

    assert named(Team()) == EnemyPlan(plan)
    assert named(TeamWithoutModel()) is None


def test_against_a_rush_it_has_soldiers_sooner():
    def soldiers(plan):
        stage = Stage(map="small")
        team = told(None, stage)
        team.planner.memory.add(EnemyPlan(plan))
        return len(run(stage, team, 5 * MINUTE).soldier_ids)

    assert soldiers("rush") > soldiers("greed")


def test_ballistas_fell_the_towers_before_the_army_goes_in():
    stage, team = Stage(fog=False), Team(strategy=None)
    army = stage.army(0, "footman", 10, (12, 48)) + stage.army(0, "ballista", 3, (12, 46))
    towers = [stage.place(1, "guard_tower", (40 + 3 * n, 18 + 3 * n)) for n in range(3)]
    team.planner_for(stage.view()).memory.add(ArmyOrder("attack"))
    while sum(tower.alive for tower in towers) > 1:
        assert stage.tick < 6000
        run(stage, team, 60)
    assert [unit.hp for unit in army] == [60] * 10 + [110] * 3


def test_ships_do_not_keep_the_army_at_home():
    stage, team = Stage("WWWWWW", fog=False), Team(strategy=None)
    stage.army(0, "footman", 10, (10, 48))
    for x in range(6):
        stage.place(1, "battleship", (x, 0))
    team.planner_for(stage.view()).memory.add(ArmyOrder("attack"))
    assert run(stage, team, 240).squad().stance == Stance.ATTACK
