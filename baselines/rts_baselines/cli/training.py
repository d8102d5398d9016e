"""The train command, which train.py runs too."""

import functools
import gc
import shlex
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from rts_baselines.cli.options import (
    Maps,
    Opponents,
    RulesPath,
    Scenarios,
    SplitName,
    check_agents,
    require_train_extra,
)
from rts_gym.game.splits import Split

if TYPE_CHECKING:
    from rts_baselines.modelling.benchmark import Declarations
    from rts_baselines.results import Evaluation
    from rts_baselines.training.run import Run

INTERRUPTED = 130


def train(
    env: Annotated[str | None, Option(help="An environment.", show_default="RTS-Full-v0")] = None,
    algo: Annotated[
        str | None,
        Option(
            help="maskable-ppo, ppo, a2c, dqn, cloned-ppo or league-ppo.",
            show_default="maskable-ppo",
        ),
    ] = None,
    opponents: Opponents = None,
    maps: Maps = None,
    scenarios: Scenarios = None,
    rules: RulesPath = None,
    expert: Annotated[
        str | None, Option(help="Whom cloned-ppo and league-ppo clone.", show_default="manager")
    ] = None,
    assist: Annotated[
        str | None, Option(help="Learn only this manager's job: strategy, income or tactics.")
    ] = None,
    observe: Annotated[
        list[str] | None,
        Option(help="Show the policy only this feature, such as clock; repeat it for several."),
    ] = None,
    minutes: Annotated[float | None, Option(help="Time to train.", show_default="10")] = None,
    steps: Annotated[int | None, Option(help="Steps to train, instead of a time.")] = None,
    seed: Annotated[int | None, Option(help="Seeds share no games.", show_default="0")] = None,
    threads: Annotated[
        int | None, Option(min=1, help="For the games. It changes no result.", show_default="cores")
    ] = None,
    device: Annotated[str | None, Option(help="Torch's, such as cuda.", show_default="cpu")] = None,
    settings: Annotated[Path | None, Option(help="Your own settings file.")] = None,
    out: Annotated[Path | None, Option(help="The run's folder.", show_default="runs/...")] = None,
    resume: Annotated[
        Path | None,
        Option(help="Continue this run to its end, or for so many more --minutes or --steps."),
    ] = None,
    games: Annotated[
        int | None,
        Option(
            min=0,
            help="Games a pairing in the closing benchmark; 0 skips it.",
            show_default="200; 100 with the managers",
        ),
    ] = None,
    experts: Annotated[bool, Option(help="End by comparing with the managers.")] = True,
    split: SplitName = "test",
    jobs: Annotated[
        int | None, Option(min=1, help="Processes for the benchmark.", show_default="one a core")
    ] = None,
) -> None:
    """Train an agent, then print its win rates on unseen games."""
    options = _given(
        env_id=env,
        algorithm=algo,
        opponent=opponents,
        map=maps,
        scenario=scenarios,
        expert=expert,
        assist=assist,
        observe=observe,
        seed=seed,
        threads=threads,
        settings_file=settings,
    )
    in_arena = (env or "").endswith("RTS-Micro-v0")
    if rules:
        options["units" if in_arena else "rules"] = str(rules.resolve())
    if resume and (options or out):
        raise ValueError("--resume keeps a run's options; only its budget and device can change")
    check_agents(*(opponents or []), *filter(None, [expert]), in_arena=in_arena)
    run = _open_run(options, _given(minutes=minutes, steps=steps), out, resume, device)
    _learn(run)
    if games != 0:
        _benchmark(run, games, split, experts, jobs)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _open_run(
    options: dict[str, Any],
    limits: dict[str, Any],
    out: Path | None,
    resume: Path | None,
    device: str | None,
) -> "Run":
    from rts_baselines.training.config import Budget, configure
    from rts_gym.files import validated

    budget = validated(Budget, limits, "options") if limits else None
    config = configure(
        budget=budget, device=device or "cpu", **options
    )  # before torch's slow import: fail early
    require_train_extra("sb3_contrib", "training")
    from rts_baselines.training.run import Run

    return Run.resume(resume, budget, device) if resume else Run.start(config, out)


def _learn(run: "Run") -> None:
    from rts_baselines.training.learning import learn

    folder = shlex.quote(str(run.folder))
    if run.share_left == 0:
        print(f"{folder} has finished; add --minutes or --steps to train on.", file=sys.stderr)
        return
    print(f"Training in {folder}. Ctrl-C saves and stops.", file=sys.stderr)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # how job schedulers stop a run
    gc.freeze()  # or exiting spends most of a second on collecting the libraries' objects
    try:
        learn(run)
    except KeyboardInterrupt:
        print(f"Stopped at {run.steps:,} steps. Continue with --resume {folder}", file=sys.stderr)
        raise Exit(INTERRUPTED) from None


def _benchmark(
    run: "Run", games: int | None, split: Split, experts: bool, jobs: int | None
) -> None:
    import joblib

    from rts_agents.learned import load_policy
    from rts_baselines.evaluation import evaluate
    from rts_baselines.modelling import benchmark

    rules = run.config.env_keywords.get("rules")
    terms: dict[str, Any] = {"games": games, "split": split, "rules": rules}
    terms["jobs"] = jobs or joblib.cpu_count()
    print("Evaluating on unseen games.", file=sys.stderr)
    if run.config.suite == benchmark.SUITE:
        _report(benchmark.evaluate_declarations(run.folder, **terms), run.folder, "evaluation")
        return
    play = functools.partial(evaluate, load_policy(run.folder), run.config.suite, **terms)
    _report(play(), run.folder, "evaluation")
    if experts:
        print("Comparing with the managers, which play more slowly.", file=sys.stderr)
        _report(play(experts=True), run.folder, "experts")


def _report(evaluation: "Evaluation | Declarations", folder: Path, name: str) -> None:
    evaluation.save(folder, name)
    print(f"\n{evaluation}\n", flush=True)
