"""The screen of `rts-gym play` in the full game."""

import functools
import math
from collections.abc import Callable, Iterable
from typing import Any

import pygame

from rts_baselines.matches import Fixture
from rts_baselines.matches.full_game import begin_game
from rts_baselines.window.controls import Control, hotkeys, spoken
from rts_baselines.window.helpers import ROLES, Helpers
from rts_baselines.window.orders import Orders
from rts_baselines.window.play import OWN, Aim, PlayScreen
from rts_baselines.window.thoughts import draw_thoughts, of_managers, requests_of
from rts_gym.game.commands import Refusal
from rts_gym.game.knowledge import OwnUnit
from rts_gym.game.maps import MapChoice
from rts_gym.game.player_view import PlayerView
from rts_gym.game.registry import load_agent
from rts_gym.game.state import NOBODY, Order
from rts_gym.replays import GameRecorder, GameReplay
from rts_gym.rules import RulesChoice, load_rules
from rts_gym.rules.tables import TICKS_PER_SECOND
from rts_gym.view.art import drawing_of, sprite
from rts_gym.view.canvas import DIM_TEXT
from rts_gym.view.game_scene import game_scene
from rts_gym.view.panel import Panel
from rts_gym.view.scene import Figure, Point, Scene

START_ZOOM = 24
SITE_COLOURS = {True: "#5cf06a", False: "#ff5040"}  # by whether it suits


class GameScreen(PlayScreen):
    def __init__(
        self,
        opponent: Any,
        game_map: MapChoice,
        seed: int,
        size: tuple[int, int],
        *,
        rules: RulesChoice = None,
        helpers: Iterable[str] = (),
        patience: float = 5,
        speed: float = 1,
    ) -> None:
        self.rules, self._seed, agent = load_rules(rules), seed, load_agent(opponent)
        self._kept: list[GameReplay] = []
        self.batch = GameRecorder(1, self.rules, self._kept.append, caller="human")
        begin_game(self.batch, None, agent, Fixture(game_map, seed, OWN))
        self.game = self.batch.games[0]
        patience_ticks = round(patience * TICKS_PER_SECOND)
        self.helpers = Helpers(self.batch.games, self.rules, seed, helpers, patience_ticks)
        self.orders = Orders(self.view, lambda unit: self.helpers.note_order(unit, self.tick))
        self._shows_buildings = False
        self._placing: tuple[Aim, str] | None = None
        super().__init__(size, TICKS_PER_SECOND, speed)
        self.camera.zoom_to(START_ZOOM)
        self._go_home()

    @property
    def view(self) -> PlayerView:
        return PlayerView(self.batch.games, 0, OWN, self.rules, self._seed)

    @property
    def tick(self) -> int:
        return int(self.game.tick)

    @property
    def outcome(self) -> str | None:
        return self.batch.ending(0, OWN).outcome if self.game.over else None

    def replay(self) -> GameReplay:
        self.batch.flush()
        return self._kept[0]

    def look(self) -> Scene:
        return game_scene(self.game, self.rules, OWN)

    def advance(self, ticks: int) -> None:
        for _ in range(ticks):
            if not self.game.over:
                self.orders.serve_queues()
                self.helpers.help(self.selection)
                self.batch.step(1)
        alarm = self.view.alarm
        is_news = alarm and alarm.tick > self.tick - ticks and not self.game.over
        if alarm and is_news and not self.camera.view.collidepoint(alarm.place):
            self.tell("You are under attack: Tab shows where")

    def army(self) -> set[int]:
        return set(self.view.soldier_ids)

    def select(self, ids: set[int]) -> None:
        super().select(ids)
        self._shows_buildings = False

    def cancel(self) -> None:
        super().cancel()
        self._shows_buildings = False

    def controls(self) -> list[Control]:
        return [
            *super().controls(),
            Control("F3", "select an idle worker", self._select_idle_worker),
            Control("Home", "look at the first hall", self._go_home),
            Control("Tab", "look at the latest attack on you", self._go_to_alarm),
            *self._helper_controls(),
        ]

    def obey_right_click(self, point: Point, figures: list[Figure]) -> None:
        self._report(self.orders.obvious(self._chosen(), point, figures))

    def card(self) -> list[Control]:
        spec, chosen = self.rules.spec, self._chosen() if not self.outcome else []
        units = [spec.units[unit.name] for unit in chosen if unit.name in spec.units]
        if self._shows_buildings and chosen:
            return self._products(chosen, self._begin_placing)
        card = self._movement() if units else self._products(chosen, self._produce)
        if any(unit.worker for unit in units):
            card.append(
                Control("B", "build", functools.partial(setattr, self, "_shows_buildings", True))
            )
        if any(getattr(spec.products[unit.name], "spell", None) for unit in chosen):
            card.append(self._aimed("Z", "cast", self.orders.cast))
        if any(unit.unfinished or unit.order == Order.PRODUCE for unit in chosen):
            card.append(Control("X", "cancel", lambda: self._report(self.orders.cancel(chosen))))
        return card

    def draw_panel(self, panel: Panel) -> None:
        self.draw_card(panel)
        if queued := [name for unit in self.selection for name in self.orders.queues.get(unit, ())]:
            panel.line(spoken("next: " + ", ".join(queued)), DIM_TEXT)
        panel.heading("Helpers")
        for control in self._helper_controls():
            self.add_button(panel, control._replace(text=control.text.split(":")[0]))
        roles, team = self.helpers.roles, self.helpers.team
        if "production" not in roles and (advice := requests_of(team)):
            panel.line(advice)
        draw_thoughts(panel, [each for role, each in of_managers(team).items() if role in roles])

    def draw_overlay(self) -> None:
        if self._placing and self._placing[0] is self.aim and self.board.collidepoint(self.mouse):
            self._draw_site(self._placing[1])
        super().draw_overlay()

    def _chosen(self) -> list[OwnUnit]:
        return [unit for unit in self.view.units if unit.id in self.selection]

    def _report(self, refusal: Refusal) -> None:
        self.batch.take_notes()
        self.tell(spoken(refusal.name) if refusal else "")

    def _aimed(
        self, key: str, text: str, order: Callable[[list[OwnUnit], Point, list[Figure]], Refusal]
    ) -> Control:
        def act(point: Point, figures: list[Figure]) -> None:
            self._report(order(self._chosen(), point, figures))

        return Control(key, text, self.aiming(f"{text}: click where", act))

    def _movement(self) -> list[Control]:
        def going(order: Order) -> Callable[[list[OwnUnit], Point, list[Figure]], Refusal]:
            return lambda units, point, _: give(units, (order, self.orders.place_of(point), NOBODY))

        def staying(order: Order) -> Callable[[], None]:
            return lambda: self._report(give(self._chosen(), (order, None, NOBODY)))

        give = self.orders.give
        return [
            self._aimed("A", "attack", self.orders.attack),
            self._aimed("M", "move", going(Order.MOVE)),
            self._aimed("P", "patrol", going(Order.PATROL)),
            Control("S", "stop", staying(Order.STOP)),
            Control("H", "stand ground", staying(Order.STAND_GROUND)),
        ]

    def _products(self, makers: list[OwnUnit], act: Callable[[str], None]) -> list[Control]:
        """A button for each thing that they make. Its key does not depend on what is ready."""
        rules, view = self.rules, self.view
        kinds = sum({1 << rules.kind(unit.name) for unit in makers if not unit.unfinished})
        made_at = rules.table[0].kinds["made_at"].tolist()
        names = [name for name in rules.names if made_at[rules.kind(name)] & kinds]
        keys, card = hotkeys(names, taken="XZ"), []
        for name in names:
            product = rules.spec.products[name]
            if name in rules.spec.upgrades and view.count(name) + view.coming(name):
                continue
            missing = [need for need in product.requires if not view.count(need)]
            cost = product.cost
            note = spoken(f"needs {missing[0]}") if missing else f"{cost.gold}g {cost.wood}w"
            is_able = not missing and cost.gold <= view.gold and cost.wood <= view.wood
            drawing = drawing_of(name, getattr(product, "domain", None))
            drawing = ("things", "army") if name in rules.spec.upgrades else drawing
            choose = functools.partial(act, name)
            card.append(Control(keys.get(name, ""), spoken(name), choose, note, drawing, is_able))
        return card

    def _produce(self, name: str) -> None:
        makers = self.rules.table[0].kinds[self.rules.kind(name)].made_at
        able = [unit for unit in self._chosen() if makers >> self.rules.kind(unit.name) & 1]
        self._report(self.orders.produce(able, name))

    def _begin_placing(self, name: str) -> None:
        def place(point: Point, _: list[Figure]) -> None:
            refusal = self._build(self.orders, name, point)
            self._report(refusal)
            self.aim = aim if refusal == Refusal.BAD_PLACE else None

        self.aim = aim = Aim(f"{spoken(name)}: click where", place)
        self._placing, self._shows_buildings = (aim, name), False

    def _build(self, orders: Orders, name: str, point: Point) -> Refusal:
        site = orders.place_of(point, self._side_of(name))
        builders = sorted(self._chosen(), key=lambda unit: math.dist(unit.place, site))
        return orders.give_one(builders, (Order.BUILD, site, name))

    def _side_of(self, name: str) -> int:
        return int(self.rules.table[0].kinds[self.rules.kind(name)].side)

    def _draw_site(self, name: str) -> None:
        """The order is tried on a copy of the game, so the frame's colour follows the rules."""
        point, side = self.camera.point_at(self.mouse), self._side_of(name)
        trial = Orders(PlayerView(self.batch.games.copy(), 0, OWN, self.rules, 0), lambda _: None)
        suits = not self._build(trial, name, point)
        pixels = side * self.camera.tile_pixels
        frame = pygame.Rect(self.camera.pixel_of(trial.place_of(point, side)), (pixels, pixels))
        self.surface.set_clip(self.board)
        self.surface.blit(sprite(*drawing_of(name, None), pixels, alpha=170), frame)
        pygame.draw.rect(self.surface, SITE_COLOURS[suits], frame, 2, border_radius=4)
        self.surface.set_clip(None)

    def _helper_controls(self) -> list[Control]:
        helpers, controls = self.helpers, []
        for number, role in enumerate(ROLES, 5):
            is_on, toggle = role in helpers.roles, functools.partial(helpers.toggle, role)
            text, note = f"{role}: switch this helper on or off", "on" if is_on else "off"
            controls.append(Control(f"F{number}", text, toggle, note, is_lit=is_on))
        if "tactics" in helpers.roles and "strategy" not in helpers.roles:
            text = "army: tell tactics to attack, or to defend"
            controls.append(Control("F4", text, helpers.toggle_attack, helpers.army_task))
        return controls

    def _select_idle_worker(self) -> None:
        workers = [name for name, unit in self.rules.spec.units.items() if unit.worker]
        idle = [each for each in self.view.units if each.name in workers and not each.order]
        if idle:
            latest = max(self.selection, default=0)
            worker = min(idle, key=lambda each: (each.id <= latest, each.id))  # each in turn
            self.select({worker.id})
            self.camera.look_at(worker.place)
        else:
            self.tell("no worker is idle")

    def _go_home(self) -> None:
        self.camera.look_at(self.view.home)

    def _go_to_alarm(self) -> None:
        if alarm := self.view.alarm:
            self.camera.look_at(alarm.place)
