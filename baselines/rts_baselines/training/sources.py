"""The agents, maps and rules that a run's options name: their files, and which of them are code."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rts_baselines.digests import digest_if_stored, files_digest, is_code
from rts_baselines.matches import VENUES, FullGame
from rts_gym.game.maps import MAP_NAMES

if TYPE_CHECKING:
    from rts_baselines.training.config import RunConfig

_AGENT_KEYS = ("opponent", "then", "host", "expert")
_KEYS = (*_AGENT_KEYS, "map", "rules", "units")


def with_paths(config: RunConfig, locate: Callable[[Path], Path]) -> RunConfig:
    """With `locate(path)` in place of each path, if something is there."""

    def moved(key: str, choice: Any) -> Any:
        if isinstance(choice, list | tuple):
            return [moved(key, each) for each in choice]
        if not isinstance(choice, str | os.PathLike):
            return choice
        text = os.fspath(choice)
        path = text.rpartition(":")[0] if key in _AGENT_KEYS and ".py:" in text else text
        if not path or not (found := locate(Path(path))).exists():
            return text
        names = MAP_NAMES if key == "map" else VENUES.get(config.env_id, FullGame)().agent_names()
        return text if text in names else f"{found}{text.removeprefix(path)}"

    keywords, settings = config.env_keywords, config.settings
    keywords = keywords | {key: moved(key, keywords[key]) for key in _KEYS if key in keywords}
    if cloning := settings.cloning:
        cloning = cloning.model_copy(update={"expert": moved("expert", cloning.expert)})
        settings = settings.model_copy(update={"cloning": cloning})
    return config.model_copy(update={"env_keywords": keywords, "settings": settings})


def absolute(path: Path) -> Path:
    """Links are kept, because an agent or a map takes its name from its file."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def file_digests(config: RunConfig) -> dict[str, tuple[str, str]]:
    """By place in the options, each agent and map that has files, and their hash.

    The agents must have been loaded.
    """
    found = {}
    for key, number, text in _choices(config):
        if key == "map" and text not in MAP_NAMES:
            found[f"{key}.{number}"] = text, files_digest(Path(text))
        elif key in _AGENT_KEYS and (":" in text or Path(text).is_absolute()):
            found[f"{key}.{number}"] = text, digest_if_stored(text) or ""
    return found


def code_in(config: RunConfig) -> list[tuple[str, str]]:
    """All that making the run's envs would import, each with the option that can name it."""
    code = [("--env", config.env_id)] if ":" in config.env_id else []
    return code + [
        ("--expert" if key == "expert" else "--opponent", text)
        for key, _, text in _choices(config)
        if key in _AGENT_KEYS and is_code(text)
    ]


def same_code(given: str, stored: str) -> bool:
    """A file may be named from any working folder."""
    path, colon, attribute = given.rpartition(":")
    return stored in (given, f"{absolute(Path(path))}{colon}{attribute}")


def _choices(config: RunConfig) -> Iterator[tuple[str, int, str]]:
    cloning = config.settings.cloning
    options = config.env_keywords | ({"expert": cloning.expert} if cloning else {})
    for key in _KEYS:
        given = options.get(key, [])
        for number, choice in enumerate(given if isinstance(given, list | tuple) else [given]):
            if isinstance(choice, str):
                yield key, number, choice
