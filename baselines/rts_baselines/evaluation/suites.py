"""The benchmarks' fixed games. Results are cited by a suite's name, so a change needs a new one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rts_baselines.matches import Arena, FullGame, FullUnits
from rts_gym.envs.classify.styles import STYLES
from rts_gym.errors import InputError
from rts_gym.game.maps import MapSpec
from rts_gym.game.splits import Split

FULL_GAME, FULL_UNITS, MICRO = FullGame.env_id, FullUnits.env_id, Arena.env_id
RUSHES = ("soldiers-rush", "knights-rush", "knights-rush-2004")
MANAGERS = ("manager", "manager-macro", "manager-2008")
ATTACKS = ("worker-rush", "tower-rush", "footman-mass", "fast-expand")
LEVELS = tuple(f"level-{number}" for number in range(1, 11))
SIZES = ("small", "medium", "large")
SEARCHES = ("alpha-beta", "uct", "portfolio", "tactician")


class Trial(NamedTuple):
    """A row of a suite."""

    opponent: Any
    places: tuple[Any, ...] = ("medium",)  # maps or scenarios, played in turn
    handicap: float = 0.0  # the opponent's; negative for more income
    note: str = ""  # what sets it apart, after the opponent's name

    @property
    def name(self) -> str:
        return f"{self.opponent} {self.note}".rstrip()


class Suite(NamedTuple):
    env_id: str
    trials: tuple[Trial, ...]
    games: int = 200  # in each trial
    experts: tuple[str, ...] = MANAGERS
    expert_games: int = 100  # fewer, as the experts are slow
    held_out: tuple[Any, ...] = ()  # further places, in test games only

    def varied(
        self,
        opponents: Sequence[Any] = (),
        maps: Sequence[Any] = (),
        scenarios: Sequence[Any] = (),
        split: Split = "test",
    ) -> list[Trial]:
        """The trials, with whichever of these are given in place of their own."""
        further = self.held_out if split == "test" else ()
        trials = [trial._replace(places=trial.places + further) for trial in self.trials]
        if scenarios:
            if self.env_id != MICRO:
                raise InputError("scenarios are for the suite micro-v0")
            trials = list(map(_fight, scenarios))
        if maps:
            if any(trial.note for trial in trials):
                raise InputError(
                    "each row of this suite has a place of its own, so it takes no maps"
                )
            trials = [trial._replace(places=tuple(maps)) for trial in trials]
        if opponents:
            trials = against(opponents, trials)
        return trials


def against(opponents: Sequence[Any], trials: Sequence[Trial]) -> list[Trial]:
    """Each of the opponents, on each of the different terms that these trials have."""
    terms = {trial.note: trial for trial in trials}.values()
    return [trial._replace(opponent=opponent) for trial in terms for opponent in opponents]


def _fight(scenario: Any) -> Trial:
    return Trial("attack-closest", (scenario,), note=f"in {getattr(scenario, 'name', scenario)}")


_OPEN_FIELD = MapSpec(size=64, base_distance=40, chokes=0)
_POOR_HOME = MapSpec(size=112, mines=4, home_gold=12_000)

# An open plain, a single pass, an island, and a map with little gold.
_TEST_SHAPES = (
    MapSpec(size=80, chokes=0, mines=3),
    MapSpec(size=104, chokes=1, mines=4),
    MapSpec(size=112, sea=True, mines=3),
    MapSpec(size=88, mines=2, home_gold=40_000, expansion_gold=40_000),
)

SUITES = {
    "ladder-v0": Suite(
        FULL_GAME, tuple(Trial(level, SIZES) for level in LEVELS), experts=(), held_out=_TEST_SHAPES
    ),
    "attacks-v0": Suite(FULL_GAME, tuple(Trial(attack, SIZES) for attack in ATTACKS)),
    "full-v0": Suite(FULL_GAME, tuple(map(Trial, RUSHES))),
    "managers-v0": Suite(FULL_GAME, tuple(map(Trial, MANAGERS)), experts=()),
    "styles-v0": Suite(FULL_GAME, tuple(Trial(style, ("coast",)) for style in STYLES)),
    # None of the settings that come with the package trains on any of these.
    "hard-v0": Suite(
        FULL_GAME,
        (
            Trial("land-attack"),
            Trial("defensive-bunker"),
            Trial("aggressive-infantry", (_OPEN_FIELD,), note="close by"),
            Trial("knights-rush-2004", (_POOR_HOME,), note="on poor mines"),
            Trial("soldiers-rush", handicap=-0.5, note="+50% income"),
            Trial("knights-rush", handicap=-0.5, note="+50% income"),
        ),
    ),
    "units-v0": Suite(
        FULL_UNITS, (Trial("passive", ("small",)), Trial("soldiers-rush", ("small",))), experts=()
    ),
    "micro-v0": Suite(
        MICRO,
        tuple(map(_fight, ("marines-3", "protoss-5", "kiting"))),
        experts=SEARCHES,
        expert_games=20,
    ),
}
