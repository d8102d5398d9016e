"""The train command, which train.py runs too."""

import contextlib
import gc
import itertools
import shlex
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import joblib
from typer import Exit, Option

from rts_baselines.cli.options import (
    INTERRUPTED,
    Maps,
    Opponents,
    RulesPath,
    Scenarios,
    Scheduler,
    SplitName,
    check_agents,
)
from rts_baselines.tables import as_text, spread, table
from rts_baselines.workers import on_cluster
from rts_gym.errors import InputError
from rts_gym.extras import require_extra

if TYPE_CHECKING:
    from rts_baselines.evaluation import Report
    from rts_baselines.training.config import Budget, RunConfig
    from rts_baselines.training.run import Run


def train(
    env: Annotated[str | None, Option(help="An environment.", show_default="RTS-Full-v0")] = None,
    algo: Annotated[
        str | None,
        Option(
            help="maskable-ppo, ppo, a2c, dqn, cloned-ppo, league-ppo or exploiter-ppo.",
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
    seeds: Annotated[
        int, Option(min=1, max=1000, help="Runs, from --seed on, each in a folder under --out.")
    ] = 1,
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
    accept_edits: Annotated[
        bool, Option("--accept-edits", help="Continue although an opponent or a map has changed.")
    ] = False,
    games: Annotated[
        int | None,
        Option(
            min=0,
            max=100_000,
            help="Games a pairing in the closing benchmark; 0 skips it.",
            show_default="200; 100 with the managers",
        ),
    ] = None,
    experts: Annotated[bool, Option(help="End by comparing with the experts.")] = True,
    split: SplitName = "test",
    jobs: Annotated[
        int | None,
        Option(min=1, help="Processes for seeds and the benchmark.", show_default="cores"),
    ] = None,
    scheduler: Scheduler = None,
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
    # With --resume these only confirm the code that the run names.
    code = [*(opponents or []), *filter(None, [expert, env])]
    if resume and (options.keys() - {"opponent", "expert", "env_id"} or out or seeds > 1):
        raise InputError("--resume keeps a run's options; only its budget and device can change")
    if not resume:
        check_agents(*(opponents or []), *filter(None, [expert]), in_arena=in_arena)
    budget = _budget(_given(minutes=minutes, steps=steps))
    config = _configured(budget, {} if resume else options | _given(device=device))
    terms = {"games": games, "split": split, "jobs": jobs or joblib.cpu_count()}
    with on_cluster(scheduler):
        with _killed_by_ctrl_c():
            from rts_baselines.training.run import Run

            if not resume and games != 0:  # first, so that a refusal leaves no folder
                _check_benchmark(Run(config, Path()), terms, experts and seeds == 1)
        if seeds > 1:
            _train_seeds(config, seeds, out, terms, accept_edits)
            return
        with _killed_by_ctrl_c():
            if resume:
                run = Run.resume(resume, budget, device, code=code, accept_edits=accept_edits)
                if games != 0:
                    _check_benchmark(run, terms, experts)
            else:
                run = Run.start(config, out)
            run.warm_up()
        _learn(run)
        if games != 0:
            _benchmark(run.config, run.folder, terms, experts)


@contextlib.contextmanager
def _killed_by_ctrl_c() -> Iterator[None]:
    """While there is nothing to save: an import or the compiler would delay or swallow it."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _budget(limits: dict[str, Any]) -> Budget | None:
    from rts_baselines.training.config import Budget
    from rts_gym.files import validated

    return validated(Budget, limits, "options") if limits else None


def _configured(budget: Budget | None, options: dict[str, Any]) -> RunConfig:
    """Before torch's slow import, to fail early."""
    from rts_baselines.training.config import configure

    config = configure(budget=budget, **options)
    require_extra("train", "sb3_contrib", "training")
    return config


def _train_seeds(
    config: RunConfig, count: int, out: Path | None, terms: dict[str, Any], accept_edits: bool
) -> None:
    from rts_baselines.training.folder import new_folder
    from rts_baselines.training.seeds import seeded, train_all

    out = out or new_folder(config)
    print(f"Training in {out}. The same command with this --out continues it.", file=sys.stderr)
    runs = seeded(config, count, out)
    train_all(runs, terms["jobs"], accept_edits)
    if terms["games"] != 0:
        rates = [_benchmark(each, folder, terms).win_rates for folder, each in runs.items()]
        rows = ([name, spread([of[name] for of in rates])] for name in rates[0])
        print(as_text(table(["Opponent", f"% won: mean ± deviation of {count} seeds"], rows)))


def _learn(run: Run) -> None:
    from rts_baselines.training.learning import learn
    from rts_baselines.training.sources import code_in

    folder = shlex.quote(str(run.folder))
    if run.share_left == 0:
        print(f"{folder} has finished; add --minutes or --steps to train on.", file=sys.stderr)
        return
    print(f"Training in {folder}. Ctrl-C saves and stops.", file=sys.stderr)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # how job schedulers stop a run
    gc.freeze()  # or each full collection walks the libraries' objects
    try:
        learn(run)
    except KeyboardInterrupt:
        words = itertools.chain(["--resume", str(run.folder)], *code_in(run.config))
        print(f"Stopped at {run.steps:,} steps. Continue with {shlex.join(words)}", file=sys.stderr)
        raise Exit(INTERRUPTED) from None
    finally:
        gc.unfreeze()  # or they outlive the interpreter, and triton's bindings report them as leaks


def _check_benchmark(run: Run, terms: dict[str, Any], with_experts: bool) -> None:
    from rts_baselines.training.benchmark import check_benchmark

    check_benchmark(run, experts=with_experts, **terms)


def _benchmark(
    config: RunConfig, folder: Path, terms: dict[str, Any], with_experts: bool = False
) -> Report:
    from rts_baselines.evaluation.suites import SUITES
    from rts_baselines.training.benchmark import play_benchmark

    print("Evaluating on unseen games.", file=sys.stderr)
    result = _report(play_benchmark(config, folder, **terms), folder, "evaluation")
    if with_experts and config.suite in SUITES and SUITES[config.suite].experts:
        print("Comparing with the experts, which play more slowly.", file=sys.stderr)
        _report(play_benchmark(config, folder, experts=True, **terms), folder, "experts")
    return result


def _report(evaluation: Report, folder: Path, name: str) -> Report:
    from rts_baselines.training.benchmark import save_result

    print(f"\n{evaluation}\n", flush=True)
    print(f"Saved as {save_result(evaluation, folder, name)}.", file=sys.stderr)
    return evaluation
