"""The benchmark that closes a run, and its results in the run's folder."""

from pathlib import Path
from typing import Any

from rts_agents.learned import as_agent
from rts_agents.learned.arena import as_arena_agent
from rts_baselines.evaluation import Report, evaluate
from rts_baselines.evaluation.reports import Summary, read_summary, report_paths, set_aside
from rts_baselines.evaluation.suites import FULL_UNITS, MICRO, SUITES
from rts_baselines.modelling import benchmark as classify
from rts_baselines.modelling.recording import MAX_GAMES
from rts_baselines.training.config import RunConfig
from rts_baselines.training.run import Run
from rts_gym.envs.classify.styles import STYLES
from rts_gym.errors import InputError
from rts_gym.files import blaming


def check_benchmark(run: Run, **terms: Any) -> None:
    """Raise now what `play_benchmark` would raise after the training."""
    config, suite = run.config, SUITES.get(run.config.suite)
    with blaming(f"the closing benchmark, {config.suite} (--games 0 skips it)"):
        env_id = suite.env_id if suite else "RTS-Classify-v0"
        if env_id != config.env_id:
            raise InputError(f"it is for {env_id}, not {config.env_id}")
        if suite:
            evaluate(_agent(run), config.suite, dry_run=True, **_options(config), **terms)
        elif (terms.get("games") or 0) > (most := MAX_GAMES // len(STYLES)):
            raise InputError(f"games must be from 1 to {most:,}")


def _agent(run: Run) -> Any:
    if run.config.env_id == FULL_UNITS:
        return run.units_player()
    return (as_arena_agent if run.config.env_id == MICRO else as_agent)(run.policy())


def play_benchmark(config: RunConfig, folder: Path, **terms: Any) -> Report:
    agent = folder.resolve()  # a folder named ppo is not the built-in agent
    if config.suite == classify.SUITE:
        return classify.evaluate_declarations(agent, **_options(config), **terms)
    return evaluate(agent, config.suite, **_options(config), **terms)


def _options(config: RunConfig) -> dict[str, Any]:
    keywords = config.env_keywords
    scenarios = {"scenarios": keywords["scenario"]} if "scenario" in keywords else {}
    return {"rules": keywords.get("rules") or keywords.get("units")} | scenarios


def save_result(report: Report, folder: Path, name: str) -> Path:
    """As `name`, unless that holds a weightier result of the same policy: one on the test split,
    or of more games. No result is overwritten. Returns the summary's path."""
    new = Summary.model_validate(report.summary())
    _, path = report_paths(folder, name)
    if _outweighs(path, new):
        name = f"{name}-{report.split}-{new.games}-games"
    paths = report_paths(folder, name)
    set_aside(paths, folder)
    report.save(folder, name)
    return paths[1]


def _outweighs(path: Path, new: Summary) -> bool:
    try:
        old = read_summary(path)
    except FileNotFoundError, InputError:
        return False
    # Version 1 has no hash, but its test games are still not to give way to a trial.
    may_hold = old.agent_digest in (None, new.agent_digest)
    return may_hold and (old.split == "test", old.games) > (new.split == "test", new.games)
