"""The benchmarks' fixed games. Results are cited by a suite's name, so a change needs a new one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rts_baselines.matches import Arena, FullGame, FullUnits
from rts_gym.envs.classify.styles import STYLES
from rts_gym.errors import InputError
from rts_gym.game.maps import MapSpec

FULL_GAME, FULL_UNITS, MICRO = FullGame.env_id, FullUnits.env_id, Arena.env_id
RUSHES = ("soldiers-rush", "knights-rush", "knights-rush-2004")
MANAGERS = ("manager", "manager-macro", "manager-2008")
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

    def varied(
        self, opponents: Sequence[Any] = (), maps: Sequence[Any] = (), scenarios: Sequence[Any] = ()
    ) -> list[Trial]:
        """The trials, with whichever of these are given in place of their own."""
        trials = list(self.trials)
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

SUITES = {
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
