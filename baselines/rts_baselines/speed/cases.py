"""Everything that `rts-gym speed` times, in groups, and the ratios that it works out."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from rts_agents.wrappers import ExpertAdvice, ManagerAssist, OpponentBelief
from rts_baselines.matches import Arena, FullGame
from rts_baselines.speed import battles, envs, windows
from rts_baselines.speed.agents import matches
from rts_baselines.speed.clock import Rounds, Work
from rts_gym.errors import InputError
from rts_gym.game.maps import MAP_NAMES

FULL, UNITS, MICRO, CLASSIFY = "RTS-Full-v0", "RTS-FullUnits-v0", "RTS-Micro-v0", "RTS-Classify-v0"
TRAINED = "rts_agents.learned.builtin:ppo.policy"
# Each env's policy. Random actions would end a game of RTS-Classify-v0 at once, with a guess.
POLICIES = {FULL: "", UNITS: "", MICRO: "", CLASSIFY: "rts_agents.modelling.policies:scout_harder"}
# As SMAX's 3m, 2s3z, 3s5z, 10m_vs_11m and 27m_vs_30m.
SMAX_FIGHTS = "marines-3", "protoss-5", "dragoon:3,zealot:5", "marines-10v11", "marines-27v30"
LARGEST_FIGHT = "dragoon:32,zealot:32"
OPENING_STEPS = {FULL: 180, MICRO: 120}  # six minutes of a game; a few whole fights


class Case(NamedTuple):
    name: str
    unit: str  # what its work counts
    work: Work


def _case(name: str, unit: str, work: Callable[..., Rounds], *terms: Any, **options: Any) -> Case:
    return Case(name, unit, lambda clock: work(clock, *terms, **options))


def _steps(name: str, work: Callable[..., Rounds], *terms: Any, **options: Any) -> Case:
    return _case(name, "steps", work, *terms, **options)


def _headline() -> Iterator[Case]:
    rushes = "soldiers-rush", "knights-rush-2004"
    yield _case("script against script", "ticks", matches, FullGame, *rushes, "medium", games=64)
    for name, policy in {"random": "", "trained": TRAINED}.items():
        yield _steps(f"{FULL} x64, {name}, 1 thread", envs.vector, FULL, 64, policy)
        yield _steps(f"{FULL} x64, {name}, 2 threads", envs.vector, FULL, 64, policy, threads=2)
    # Drawing the actions is on the clock, as it is inside SMAX's compiled loop.
    for scenario in SMAX_FIGHTS:
        name = f"{MICRO} x64, {scenario}"
        yield _steps(name, envs.vector, MICRO, 64, scenario=scenario, times_choice=True)


def _interfaces() -> Iterator[Case]:
    for env_id, policy in POLICIES.items():
        count = 64 if env_id in (FULL, MICRO) else 16
        yield _steps(f"{env_id}, single", envs.single, env_id, policy)
        yield _steps(f"{env_id} x{count}, vector", envs.vector, env_id, count, policy)
        yield _steps(f"{env_id} x{count}, SB3", envs.stable_baselines, env_id, count, policy)
        if env_id != CLASSIFY:
            yield _steps(f"{env_id}, PettingZoo", envs.pettingzoo, env_id)


def _wrappers() -> Iterator[Case]:
    for wrapper in (ManagerAssist, ExpertAdvice, OpponentBelief):
        yield _steps(f"{wrapper.__name__}, single", envs.single, FULL, wrap=wrapper)
        yield _steps(f"{wrapper.__name__} x8", envs.vector, FULL, 8, wrap=wrapper)
    yield _steps("RecordReplay, single", envs.recorded, FULL)
    yield _steps("RecordReplay x8", envs.recorded, FULL, 8)
    yield _steps(f"RecordReplay x8, {MICRO}", envs.recorded, MICRO, 8)
    yield _steps("Versus", envs.versus, FULL)


def _sizes() -> Iterator[Case]:
    for name in MAP_NAMES:
        yield _steps(f"{FULL} x16, {name}", envs.vector, FULL, 16, map=name)
    yield _steps(f"{FULL} x16, planes", envs.vector, FULL, 16, planes=True)
    like_microrts: dict[str, Any] = {"ticks_per_step": 1, "habits": True}
    for name, count in (("small", 4), ("large", 1)):
        title = f"{UNITS} x{count}, {name}, 1 tick"
        yield _steps(title, envs.vector, UNITS, count, map=name, **like_microrts)
    yield _steps(f"{FULL}, 400 units", battles.battle_steps, FULL, 400)
    yield _steps(f"{UNITS}, 400 units", battles.battle_steps, UNITS, 400, habits=True)
    yield _steps(f"{MICRO} x64, heroes-14", envs.vector, MICRO, 64, scenario="heroes-14")
    yield _steps(f"{MICRO} x64, 64 v 64", envs.vector, MICRO, 64, scenario=LARGEST_FIGHT)
    yield _steps(f"{MICRO}, PettingZoo, 64 v 64", envs.pettingzoo, MICRO, scenario=LARGEST_FIGHT)


def _growth() -> Iterator[Case]:
    for units in (40, 400):
        yield _case(f"battle of {units} units", "actions", battles.unit_actions, units)
    for env_id, steps in OPENING_STEPS.items():
        for count in (1, 64, 4096):
            yield _steps(f"{env_id} x{count}, opening", envs.opening, env_id, count, steps)


def _opponents() -> Iterator[Case]:
    for name in ("soldiers-rush", "manager", *(f"level-{number}" for number in range(1, 6))):
        yield _steps(f"{FULL} x64 against {name}", envs.vector, FULL, 64, opponent=name, threads=2)


def _agents() -> Iterator[Case]:
    for name in FullGame.agent_names():
        yield _case(name, "ticks", matches, FullGame, name, "soldiers-rush", "medium", games=16)


def _arena() -> Iterator[Case]:
    for name in Arena.agent_names():
        scenario = "heroes-5" if name == "cbr" else "protoss-5"
        yield _case(f"{name}, {scenario}", "ticks", matches, Arena, name, "no-overkill", scenario)
    for name in ("no-overkill", "tactician"):
        yield _case(f"{name}, 64 v 64", "ticks", matches, Arena, name, "no-overkill", LARGEST_FIGHT)


def _pictures() -> Iterator[Case]:
    for env_id, policy in POLICIES.items():
        yield _case(f"{env_id}, render", "frames", envs.rendered, env_id, 1, policy)
    yield _case(f"{FULL} x4, render", "frames", envs.rendered, FULL, 4)
    yield _case(f"{FULL}, render, 400 units", "frames", battles.battle_pictures, 400)
    yield _case("play, 400 units", "frames", windows.play, 400)
    yield _case("watch, 400 units", "frames", windows.watch, 400)


def _starts() -> Iterator[Case]:
    for name in MAP_NAMES:
        yield _case(f"{FULL}, reset, {name}", "resets", envs.resets, FULL, map=name)
    for env_id in (UNITS, MICRO, CLASSIFY):
        yield _case(f"{env_id}, reset", "resets", envs.resets, env_id)
    for env_id in POLICIES:
        yield _case(f"{env_id}, deepcopy", "copies", envs.copies, env_id)
    yield _case("import rts_gym", "processes", envs.processes, "import rts_gym")
    for env_id in (FULL, MICRO):
        program = (
            f"import gymnasium; env = gymnasium.make('rts_gym:{env_id}'); "
            "env.reset(); env.step(env.action_space.sample())"
        )
        yield _case(f"{env_id}, import to first step", "processes", envs.processes, program)


GROUPS = {
    "headline": _headline,
    "interfaces": _interfaces,
    "wrappers": _wrappers,
    "sizes": _sizes,
    "growth": _growth,
    "opponents": _opponents,
    "agents": _agents,
    "arena": _arena,
    "pictures": _pictures,
    "starts": _starts,
}

# The first case's rate over the second's.
RATIOS = {
    "two threads against one": (f"{FULL} x64, random, 2 threads", f"{FULL} x64, random, 1 thread"),
    "cost of a unit action, 400 units against 40": ("battle of 40 units", "battle of 400 units"),
} | {
    f"cost of an env of {env_id}, 4,096 against 64": (
        f"{env_id} x64, opening",
        f"{env_id} x4096, opening",
    )
    for env_id in OPENING_STEPS
}


def chosen_cases(groups: Sequence[str], texts: Sequence[str] = ()) -> list[tuple[str, Case]]:
    """With its group, each case of the groups whose name holds one of the texts, if any."""
    if unknown := [group for group in groups if group not in (*GROUPS, "all")]:
        raise InputError(f"unknown group {unknown[0]!r}: choose from {', '.join(GROUPS)} and all")
    cases = [
        (group, case)
        for group in (GROUPS if "all" in groups else dict.fromkeys(groups))
        for case in GROUPS[group]()
        if not texts or any(text in case.name for text in texts)
    ]
    if not cases:
        raise InputError(f"no case of {', '.join(groups)} has {' or '.join(texts)} in its name")
    return cases


def ratios(rates: dict[str, float]) -> dict[str, float]:
    """Those whose two cases have a rate."""
    return {name: rates[a] / rates[b] for name, (a, b) in RATIOS.items() if {a, b} <= set(rates)}
