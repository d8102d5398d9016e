"""Runs that are over in a moment."""

from rts_baselines.training.config import Budget, configure
from rts_baselines.training.episodes import read_episodes
from rts_baselines.training.learning import learn
from rts_baselines.training.run import Run

ROLLOUT = 4 * 64


def small_config(algorithm="maskable-ppo", steps=ROLLOUT, changes=None, **options):
    """The default settings on four envs. `changes` are to the algorithm's settings."""
    defaults = {"budget": Budget(steps=steps)}
    if "env_id" not in options:
        defaults |= {"map": "small", "opponent": ["soldiers-rush"]}
    config = configure(algorithm=algorithm, **defaults | options)
    keywords = config.settings.keywords | (
        {"n_steps": 64, "batch_size": 64} if "ppo" in algorithm else {}
    )
    update = {"n_envs": 4, "keywords": keywords} | (changes or {})
    return config.model_copy(update={"settings": config.settings.model_copy(update=update)})


def games_of(folder):
    return list(read_episodes(folder / "episodes.csv"))


def trained(folder, *arguments, **options):
    run = Run.start(small_config(*arguments, **options), folder)
    learn(run)
    return run
