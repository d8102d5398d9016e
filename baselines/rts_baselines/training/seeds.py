"""Train several runs side by side, on this machine's cores or on a cluster."""

import functools
from collections.abc import Mapping
from pathlib import Path

from rts_baselines.training.config import RunConfig
from rts_baselines.training.folder import CHECKPOINT_FILE, CONFIG_FILE, read_record
from rts_baselines.training.learning import learn
from rts_baselines.training.run import Run
from rts_baselines.training.sources import code_in
from rts_baselines.workers import run_jobs
from rts_gym.errors import InputError


def seeded(config: RunConfig, count: int, folder: Path) -> dict[Path, RunConfig]:
    """`count` runs from the configuration's seed on, by folder. Each keeps to one core."""
    keywords = {"threads": 1} | config.env_keywords
    return {
        folder / f"seed-{seed}": config.model_copy(update={"seed": seed, "env_keywords": keywords})
        for seed in range(config.seed, config.seed + count)
    }


def train_all(runs: Mapping[Path, RunConfig], jobs: int, accept_edits: bool = False) -> None:
    """Spend what is left of each run's budget. A cluster's workers must share these folders."""
    for folder, config in runs.items():
        if (folder / CONFIG_FILE).exists() and read_record(folder).config != config:
            raise InputError(f"{folder} holds a run with other settings; give another --out")
    run_jobs(functools.partial(_finish, accept_edits), list(runs.items()), jobs)
    if lost := [folder for folder in runs if not (folder / CHECKPOINT_FILE).exists()]:
        raise InputError(
            f"{lost[0]} was trained on a worker that does not share this machine's files"
        )


def _finish(accept_edits: bool, job: tuple[Path, RunConfig]) -> None:
    folder, config = job
    if (folder / CONFIG_FILE).exists():
        run = Run.resume(
            folder, code=[text for _, text in code_in(config)], accept_edits=accept_edits
        )
    else:
        run = Run.start(config, folder)
    if run.share_left > 0:
        learn(run, shows_bar=False)
    run.envs.close()
