"""Work for the clock: agents that play whole games against each other, with the resets."""

import itertools

from rts_baselines.matches import Venue, schedule
from rts_baselines.speed.clock import Clock, Rounds

BRIEF_SECONDS = 0.1


def matches(
    clock: Clock, venue_type: type[Venue], a: str, b: str, place: str, games: int = 1
) -> Rounds:
    """Counts ticks. A round has `games` games, or more once they prove brief."""
    venue = venue_type()
    venue.play(a, b, schedule([place], 1, "train"))
    for seed in itertools.count():
        yield
        fixtures, before = schedule([place], games, "train", seed), clock.seconds
        with clock:
            records = venue.play(a, b, fixtures)
        clock.count += sum(record.ticks for record in records)
        clock.units += [record.mean_units for record in records]
        if clock.seconds - before < BRIEF_SECONDS:
            games *= 2
