"""A stored game plays back with the standing skills that played it.

After a deliberate change to the latest skills, record the sample in v2/ again with:
pytest tests/stored/test_replays_by_revision.py --regenerate
"""

from pathlib import Path

import pytest

from rts_gym.errors import InputError
from rts_gym.game.match import Fixture, play
from rts_gym.replays import GamePlayback, GameRecorder, open_replay, save_replay

SAMPLES = Path(__file__).parent


def record_rushes(path):
    def new_batch(count, rules):
        return GameRecorder(count, rules, lambda replay: save_replay(replay, path))

    play("worker-rush", "tower-rush", [Fixture("small", 1, 0)], new_batch=new_batch)


@pytest.mark.parametrize(
    ("name", "revision"),
    [("v1/game.replay", 1), ("v1/worker-rush.replay", 1), ("v2/game.replay", 2)],
)
def test_a_game_plays_back_by_its_own_revision_only(name, revision, pytestconfig):
    if pytestconfig.getoption("regenerate") and revision == 2:
        record_rushes(SAMPLES / name)
    replay = open_replay(SAMPLES / name).replay  # which plays it through, and checks its end
    assert (replay.format_version, replay.skills_revision) == (revision, revision)
    with pytest.raises(InputError, match="different game"):
        GamePlayback(replay.model_copy(update={"skills_revision": 3 - revision}))
