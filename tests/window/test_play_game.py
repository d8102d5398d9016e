"""A person plays the full game, with and without helpers."""

import itertools
import math
import random

import pygame
import pytest
from window.hands import SIZE, Hands

from rts_baselines.window.controls import hotkeys
from rts_baselines.window.helpers import ROLES
from rts_baselines.window.play_game import GameScreen
from rts_gym.game.state import ARMY, NO_SQUAD, Order, Stance
from rts_gym.replays import GamePlayback
from rts_gym.view.scene import NO_TEAM

pytestmark = pytest.mark.usefixtures("unseen_display")


@pytest.fixture
def rich(toml_file):
    """Rules that spare a test the wait for money and food."""
    return toml_file("[game]\nstart_gold = 20000\nstart_wood = 9000\n[buildings.farm]\nfeeds = 30")


def sit_down(opponent="passive", **options):
    hands = Hands(screen := GameScreen(opponent, "small", 0, SIZE, **options))
    hands.press("space")
    return hands, screen


def build(hands, key, name):
    """By the idle worker, wherever a click near the hall is taken."""
    screen = hands.screen
    hands.press("f3", "b", key)
    x, y = screen.view.home
    for dx, dy in itertools.product((0, 5, -5), repeat=2):
        if screen.aim:
            hands.click(screen.camera.pixel_of((x + dx, y + dy)))
    hands.wait_until(lambda: screen.view.count(name))


def train_footmen(hands, count):
    hands.click(hands.figures(0, "barracks")[0])
    total = hands.screen.view.count("footman") + count
    hands.press(*"f" * count)
    hands.wait_until(lambda: hands.screen.view.count("footman") == total)


def test_a_person_builds_a_barracks_raises_an_army_and_wins(rich):
    hands, screen = sit_down(rules=rich)
    build(hands, "b", "barracks")
    train_footmen(hands, 5)
    train_footmen(hands, 5)
    hands.drag(screen.board.topleft, screen.board.move(-1, -1).bottomright)
    assert len(screen.selection) == 11  # with the peasant, and without the buildings
    hands.click(hands.on_minimap(screen.view.enemy_home))
    hands.press("f2", "a")
    hands.click(screen.camera.pixel_of(screen.view.enemy_home))
    hands.wait_until(lambda: hands.figures(1, "hall") and not hands.figures(1, "hall")[0].is_memory)
    hands.right_click(hands.figures(1, "hall")[0])
    assert Order.ATTACK in {unit.order for unit in screen.view.units}
    hands.wait_until(lambda: screen.outcome)
    hands.wait(0.01)
    assert screen.outcome == "win"
    assert GamePlayback(screen.replay()).replay.players == ("human", "passive")


def test_a_right_click_gives_the_obvious_order():
    hands, screen = sit_down()
    [peasant], [hall] = hands.figures(0, "peasant"), hands.figures(0, "hall")
    hands.wait(5)
    assert screen.view.units[-1].order == Order.STOP  # no helper sends it to work
    hands.click(peasant)
    mine = min(hands.figures(NO_TEAM), key=lambda each: math.dist(each[3:5], hall[3:5]))
    screen.game.players[0].units[1].hp -= 100
    hands.wait(0)
    rally = hands.on_minimap(screen.view.rally)
    for target, order in ((mine, Order.HARVEST), (hall, Order.REPAIR), (rally, Order.MOVE)):
        hands.right_click(target)
        assert screen.view.units[-1].order == order
    hands.click("stand ground")
    assert screen.view.units[-1].order == Order.STAND_GROUND


def test_refusals_are_explained_and_orders_can_be_taken_back():
    hands, screen = sit_down()
    [hall] = hands.figures(0, "hall")
    hands.press("f3", "b", "f")
    hands.click(hall)
    assert (screen.notice, bool(screen.aim)) == ("bad place", True)
    hands.press("escape")
    hands.click(hall)
    hands.press("k")
    assert screen.notice == "needs prerequisite"
    hands.press("p", "p", "x")
    assert (screen.view.gold, screen.view.coming("peasant")) == (1600, 1)
    hands.press("x")
    hands.wait(20)
    assert (screen.view.gold, screen.view.count("peasant")) == (2000, 1)


def test_selections_can_be_added_to_and_kept():
    hands, screen = sit_down()
    [hall], [farm] = hands.figures(0, "hall"), hands.figures(0, "farm")
    hands.click(hall)
    hands.press("p", "left ctrl & 1")
    hands.post(pygame.KEYDOWN, key=pygame.K_LSHIFT)
    hands.click(farm)
    assert screen.selection == {hall.id, farm.id}
    hands.post(pygame.KEYUP, key=pygame.K_LSHIFT)
    hands.press("1")
    assert screen.selection == {hall.id}
    hands.wait_until(lambda: len(hands.figures(0, "peasant")) == 2)
    for _ in range(2):
        hands.click(hands.figures(0, "peasant")[0])
    assert screen.selection == {each.id for each in hands.figures(0, "peasant")}


def test_the_person_sees_only_their_own_side():
    hands, screen = sit_down("soldiers-rush")
    hands.wait(30)
    assert not hands.figures(1)
    assert list(screen.scene.stocks) == [0]


def test_all_helpers_play_and_stop_when_switched_off():
    hands, screen = sit_down(helpers=ROLES)
    hands.wait_until(lambda: screen.view.count("barracks"), step=10)
    hands.press("f8")
    hands.wait(60)
    made = screen.view.counts
    hands.wait(60)
    assert screen.view.counts == made
    hands.click("production")
    hands.wait(60)
    assert screen.view.count("peasant") > made["peasant"]


def test_income_alone_mines_and_spends_nothing():
    hands, screen = sit_down(helpers=["income"])
    hands.wait(60)
    assert screen.view.gold > 2000
    assert len(screen.view.units) == 3


def test_tactics_leaves_a_soldier_to_the_person_for_a_while(rich):
    hands, screen = sit_down(rules=rich, helpers=["tactics"], patience=20)
    build(hands, "b", "barracks")
    train_footmen(hands, 1)

    def squad():
        return next(unit.squad for unit in screen.view.units if unit.name == "footman")

    hands.press("f2", "s", "f3", "f4")
    hands.wait(16)
    assert squad() == NO_SQUAD
    hands.wait(8)
    assert squad() == ARMY
    hands.wait_until(lambda: screen.view.squad().stance == Stance.ATTACK, limit=40)


def test_any_keys_and_clicks_leave_a_true_replay(rich):
    hands, screen = sit_down("soldiers-rush", rules=rich, helpers=ROLES)
    dice = random.Random(0)
    keys = [*"abfhkmpsxz1", "f1", "f2", "f3", "f4", "f7", "f8", "tab", "home", "escape", "left"]
    for _ in range(60):
        hands.press(dice.choice(keys), dice.choice(keys))
        start, end = ((dice.randrange(SIZE[0]), dice.randrange(SIZE[1])) for _ in range(2))
        hands.drag(start, dice.choice([start, end]), dice.choice([1, 1, 2, 3]))
        hands.wait(3)
    playback = GamePlayback(screen.replay())
    assert playback.replay.ticks == screen.tick == 5400


def test_hotkeys_prefer_first_letters_and_never_clash():
    keys = hotkeys(["barracks", "blacksmith", "lumber_mill", "bb", "xx"], taken="X")
    assert keys == {"barracks": "B", "lumber_mill": "L", "blacksmith": "A", "bb": "C", "xx": "D"}
