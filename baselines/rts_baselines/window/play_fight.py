"""The screen of `rts-gym play` in the arena: alone, assisted by `cbr`, or teaching it.

In every mode `cbr` steers the person's units step by step, towards the jobs that they are given.
The modes differ in which units its cases may give jobs to.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from rts_agents.micro.cases import CaseBase, Lesson, load_cases, save_cases
from rts_agents.micro.cases.files import SHIPPED
from rts_agents.micro.cases.records import Habit, Task
from rts_baselines.window.controls import Control, spoken
from rts_baselines.window.play import ENEMY, OWN, Act, PlayScreen, first_of
from rts_baselines.window.thoughts import draw_thoughts, of_mind
from rts_gym.arena.python_agent import Fighter
from rts_gym.arena.state import FRAMES_PER_SECOND
from rts_gym.arena.units import UnitsChoice
from rts_gym.replays import FightRecorder, FightReplay
from rts_gym.view.canvas import DIM_TEXT
from rts_gym.view.fight import Field, fight_scene
from rts_gym.view.panel import Panel
from rts_gym.view.scene import Figure, Point, Scene, Streak

Mode = Literal["alone", "assist", "teach"]

JOB_COLOURS = {Task.ATTACK: "#ffb0a8", Task.MOVE: "#eaffd9", Task.CAST: "#9ff3ff"}
# What a behaviour's button switches it to. A case file can hold any amount.
BEHAVIOURS: dict[str, tuple[str, int | bool]] = {
    "retreat": ("retreat below a % of health", 35),
    "kite": ("reload at a distance", 150),
    "cast": ("cast when it can", True),
    "heal": ("heal friends below a %", 70),
    "drink": ("drink below a % of health", 40),
    "shun_storms": ("shun storms", True),
}


class FightScreen(PlayScreen):
    """A teacher's `cases` need not exist yet: the shipped ones begin the file."""

    def __init__(
        self,
        opponent: Any,
        scenario: str,
        seed: int,
        size: tuple[int, int],
        *,
        units: UnitsChoice = None,
        mode: Mode = "alone",
        cases: Path | None = None,
        patience: float = 5,
        speed: float = 1,
    ) -> None:
        self.mode, self._cases, self._patience = mode, cases, patience * FRAMES_PER_SECOND
        is_new = mode == "teach" and cases is not None and not cases.exists()
        shipped = scenario if scenario in SHIPPED else SHIPPED[0]
        base = CaseBase() if mode == "alone" else shipped if cases is None or is_new else cases
        self._kept: list[FightReplay] = []
        self._batch = FightRecorder(1, units, self._kept.append)
        self.lesson = Lesson(base, scenario, opponent, seed, batch=self._batch)
        self._saved = len(self.lesson.base.cases)  # the lesson's later cases are in no file yet
        self._bout = self._batch.bouts[0]
        self._field = Field(self._bout.fight)
        self._ordered_at: dict[int, int] = {}  # by slot
        super().__init__(size, FRAMES_PER_SECOND, speed)

    @property
    def tick(self) -> int:
        return int(self._bout.fight.frame)

    @property
    def outcome(self) -> str | None:
        return self.lesson.outcome

    def replay(self) -> FightReplay:
        self._batch.flush()
        name = "human" if self.mode == "alone" else "human and cbr"
        return self._kept[0].model_copy(update={"players": (name, self._kept[0].players[1])})

    def look(self) -> Scene:
        scene = fight_scene(self._bout, self._batch.units, OWN)
        return scene._replace(streaks=scene.streaks + self._job_lines(scene))

    def advance(self, ticks: int) -> None:
        if not self.outcome:
            self.lesson.take(self.persons_units())
            self.lesson.play(ticks)

    def army(self) -> set[int]:
        return {unit.slot for unit in self.lesson.view.own}

    def persons_units(self) -> set[int]:
        """Those that the cases must leave alone."""
        if self.mode != "assist":
            return self.army() if self.mode == "alone" else set()
        since = self.tick - self._patience
        ordered = {slot for slot, tick in self._ordered_at.items() if tick > since}
        return (self.selection | ordered) & self.army()

    def controls(self) -> list[Control]:
        return [*super().controls(), *([self._saving()] if self.mode == "teach" else [])]

    def obey_right_click(self, point: Point, figures: list[Figure]) -> None:
        (self._attack if first_of(ENEMY, figures) else self._move)(point, figures)

    def card(self) -> list[Control]:
        chosen, specs = self._chosen(), self._batch.units.spec.units
        if not chosen or self.outcome:
            return []
        card = [
            self._aimed("A", "attack", self._attack),
            self._aimed("M", "move", self._move),
            Control("F", "fight the closest enemy", self._telling(chosen, "fight")),
            Control("H", "stand ground", self._telling(chosen, "hold")),
            Control("R", "retreat", self._telling(chosen, "retreat")),
        ]
        if spells := {spell.name for unit in chosen if (spell := specs[unit.name].spell)}:
            card.append(self._aimed("Z", "cast", self._cast)._replace(note=spoken(min(spells))))
        if drinkers := [unit for unit in chosen if unit.potions]:
            card.append(Control("D", "drink a potion", self._telling(drinkers, "drink")))
        return card + self._behaviours(chosen) if self.mode == "teach" else card

    def draw_panel(self, panel: Panel) -> None:
        self.draw_card(panel)
        if self.mode == "teach":
            panel.heading(f"Teaching: {len(self.lesson.base.cases)} cases")
            panel.line("Pause, put the orders right, and save them.", DIM_TEXT)
            self.add_button(panel, self._saving())
        elif self.mode == "assist":
            own, all_units = len(self.persons_units()), len(self.army())
            panel.heading("Assist")
            panel.line(f"Units: {own} yours, {all_units - own} with cbr")
        if self.mode != "alone" and not self.outcome:
            draw_thoughts(panel, of_mind(self.lesson.mind, self._batch.bouts))

    def _chosen(self) -> list[Fighter]:
        return [unit for unit in self.lesson.view.own if unit.slot in self.selection]

    def _tell(self, units: list[Fighter], do: str, **objects: Any) -> None:
        self.lesson.order([unit.slot for unit in units], do, **objects)
        self._ordered_at |= {unit.slot: self.tick for unit in units}

    def _telling(self, units: list[Fighter], do: str) -> Callable[[], None]:
        slots = {unit.slot for unit in units}  # some may be dead when a button is clicked
        return lambda: self._tell([unit for unit in self._chosen() if unit.slot in slots], do)

    def _aimed(self, key: str, text: str, act: Act) -> Control:
        return Control(key, text, self.aiming(f"{text}: click where", act))

    def _move(self, point: Point, _: list[Figure]) -> None:
        self._tell(self._chosen(), "move", to=self._field.place(point))

    def _attack(self, _: Point, figures: list[Figure]) -> None:
        if enemy := first_of(ENEMY, figures):
            self._tell(self._chosen(), "attack", target=enemy.id)
        else:
            self._tell(self._chosen(), "fight")

    def _cast(self, _: Point, figures: list[Figure]) -> None:
        self.tell("no spell can take that target")
        for unit in self._chosen():
            spell = self._batch.units.spec.units[unit.name].spell
            if spell and (target := first_of(OWN if spell.effect == "heal" else ENEMY, figures)):
                self._tell([unit], "cast", spell=spell.name, target=target.id)
                self.tell("")

    def _behaviours(self, chosen: list[Fighter]) -> list[Control]:
        names = {unit.name for unit in chosen}
        kinds = list(map(self._batch.units.kind, names))
        habits, controls = self.lesson.mind.memories[0].orders.habits[kinds], []
        for number, (behaviour, (text, amount)) in enumerate(BEHAVIOURS.items(), 4):
            now, kind = int(habits[:, Habit[behaviour.upper()]].min()), type(amount)
            switch = functools.partial(self._behave, names, behaviour, kind(0) if now else amount)
            note = str(now) if now and kind is int else ""
            controls.append(Control(f"F{number}", text, switch, note, is_lit=bool(now)))
        return controls

    def _behave(self, names: set[str], behaviour: str, amount: int) -> None:
        for name in names:
            self.lesson.behave(name, **{behaviour: amount})

    def _saving(self) -> Control:
        return Control("Enter", "save these orders as a case", self._save_case)

    def _save_case(self) -> None:
        assert self._cases is not None  # as a teacher has a file
        view, number = self.lesson.view, len(self.lesson.base.cases) + 1
        seconds = self.tick // FRAMES_PER_SECOND
        name = f"{number}: {len(view.own)} against {len(view.enemies)} at {seconds} s"
        try:
            self.lesson.add_case(name, "taught in rts-gym play")
            base = self.lesson.base
            if self._cases.exists():  # read again, as it may have been edited meanwhile
                stored = load_cases(self._cases, self._batch.units)
                base = stored.with_cases(*stored.cases, *base.cases[self._saved :])
            save_cases(base, self._cases)
        except (ValueError, OSError) as error:
            self.tell(f"not saved: {error}")
        else:
            self._saved = number
            self.tell(f"saved case {number} in {self._cases}")

    def _job_lines(self, scene: Scene) -> list[Streak]:
        """From each selected unit to where it is bound."""
        points = {(figure.team, figure.id): (figure.x, figure.y) for figure in scene.figures}
        jobs, lines = self.lesson.mind.memories[0].orders.jobs, []
        for unit in self._chosen():
            task, target, x, y = jobs[unit.slot].tolist()
            spell = self._batch.units.spec.units[unit.name].spell
            team = OWN if task == Task.CAST and spell and spell.effect == "heal" else ENEMY
            goal = self._field.point(x, y) if task == Task.MOVE else points.get((team, target))
            if task in JOB_COLOURS and goal:
                lines.append(Streak(JOB_COLOURS[task], points[OWN, unit.slot], goal))
        return lines
