"""Policies of RTS-Micro-v0 as arena agents."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from rts_agents.learned.policy import Policy
from rts_agents.learned.storage import SHIPPED, read_policy
from rts_agents.policy_function import PolicyFunction, call_policy, sampling_seed
from rts_gym.arena.agents import ArenaAgent, Mind, ask_every
from rts_gym.arena.bout import DECISION_FRAMES, Bout
from rts_gym.arena.scenarios import Scenario
from rts_gym.arena.state import MAX_UNITS, UnitTable
from rts_gym.arena.units import Units
from rts_gym.compiled import Vector, entry
from rts_gym.envs.checks import checked_actions
from rts_gym.envs.micro.actions import action_names, fill_mask, take_actions
from rts_gym.envs.micro.capacity import Blocks, Capacity
from rts_gym.envs.micro.observations import observe
from rts_gym.envs.report import Fact
from rts_gym.errors import InputError
from rts_gym.files import FilePath

_KIND_FLAG = "own_0_is_"


class ArenaPolicyAgent(ArenaAgent):
    """`policy(observations, masks)` gets a row for each fight, and returns a row of actions.

    `capacity` is that of the env that it was trained in. None is the fight's own armies.
    """

    period = DECISION_FRAMES

    def __init__(
        self, policy: PolicyFunction, name: str = "policy", capacity: Capacity | None = None
    ) -> None:
        self.policy, self.name, self.capacity = policy, name, capacity

    def join(self, bouts: Any, seat: int, units: Units) -> Mind:
        fight = _armies(bouts, seat, units)
        needed = Capacity.of([fight], units)
        capacity = self.capacity or needed
        if not capacity.holds(needed) or needed.has_magic > capacity.has_magic:
            raise InputError(f"{self.name} was trained for {_text(capacity)}, not {_text(needed)}")
        ask_every(bouts, seat, self.period)
        seed = sampling_seed(bouts["players"]["dice"]["state"][0, seat], seat)
        return _Mind(self.policy, capacity, seat, units, seed)

    def decide_together(self, requests: list[tuple[_Mind, Any]]) -> None:
        _give_orders(requests)


class _Mind:
    def __init__(
        self, policy: PolicyFunction, capacity: Capacity, seat: int, units: Units, seed: int
    ) -> None:
        self.policy, self.capacity, self.units, self.seed = policy, capacity, units, seed
        self.seats, self.blocks = np.array([seat]), capacity.blocks(units)
        self.features = len(capacity.observation_names())
        self.heads, self.choices = capacity.own, len(action_names(capacity))

    def __call__(self, bouts: Any) -> None:
        _give_orders([(self, bouts)])


def _give_orders(requests: list[tuple[_Mind, Any]]) -> None:
    """One call of a policy for all the fights whose observations have the same features."""
    groups = defaultdict(list)
    for mind, bouts in requests:
        groups[id(mind.policy), mind.capacity].append((mind, bouts))
    for group in groups.values():
        first, count = group[0][0], len(group)
        observations = np.zeros((count, first.features), np.float32)
        masks = np.zeros((count, first.heads * first.choices), np.bool_)
        for (mind, bouts), observation, mask in zip(group, observations, masks, strict=True):
            _observe(bouts, mind.units.table, mind.blocks, mind.seats.item(), observation, mask)
        answer = call_policy(first.policy, observations, masks, [mind.seed for mind, _ in group])
        actions = checked_actions(answer, (count, first.heads), first.choices)
        facts = np.zeros((1, len(Fact)), np.int64)
        for (mind, bouts), row in zip(group, actions.reshape(count, 1, -1), strict=True):
            take_actions(bouts, mind.units.table, mind.blocks, mind.seats, row, facts)


class ShippedPolicies(ArenaAgent):
    """The arena's `ppo`: the shipped policy that was trained on the fight's armies."""

    name = "ppo"
    period = DECISION_FRAMES
    SCENARIOS = ("marines-3", "protoss-5", "kiting")

    @functools.cached_property
    def _agents(self) -> dict[Capacity | None, ArenaPolicyAgent]:
        agents = (load_arena_policy(SHIPPED / scenario) for scenario in self.SCENARIOS)
        return {agent.capacity: agent for agent in agents}

    def join(self, bouts: Any, seat: int, units: Units) -> Mind:
        capacity = Capacity.of([_armies(bouts, seat, units)], units)
        if capacity not in self._agents:
            raise InputError(
                f"ppo plays the first army of {', '.join(self.SCENARIOS)}, not {_text(capacity)}; "
                "train a policy with --env RTS-Micro-v0 --scenario, and give its folder"
            )
        return self._agents[capacity].join(bouts, seat, units)

    def decide_together(self, requests: list[tuple[_Mind, Any]]) -> None:
        _give_orders(requests)


ppo = ShippedPolicies()


def load_arena_policy(folder: FilePath) -> ArenaPolicyAgent:
    """The agent saved in the folder of a run on RTS-Micro-v0."""
    return as_arena_agent(read_policy(folder))


def as_arena_agent(policy: Policy) -> ArenaPolicyAgent:
    spec = policy.spec
    features, actions = spec.observation_names, spec.action_names
    capacity = Capacity(
        own=spec.heads or 0,
        enemies=sum(name.startswith("attack_") for name in actions),
        kinds=tuple(name.removeprefix(_KIND_FLAG) for name in features if _KIND_FLAG in name),
        has_magic="drink" in actions,
    )
    is_too_large = max(capacity.own, capacity.enemies) > MAX_UNITS
    if is_too_large or (features, actions) != (
        capacity.observation_names(),
        action_names(capacity),
    ):
        raise InputError(f"{spec.name} was not trained on RTS-Micro-v0, so it cannot fight here")
    return ArenaPolicyAgent(policy, spec.name, capacity)


def _armies(bouts: Any, seat: int, units: Units) -> Scenario:
    """The fight as a scenario in which `seat` has the first army."""
    own, enemy = (
        tuple(units.names[kind] for kind in army["kind"][: army["slots"]])
        for army in bouts["fight"]["armies"][0, [seat, 1 - seat]]
    )
    return Scenario(name="", first=own, second=enemy)


def _text(capacity: Capacity) -> str:
    return f"{capacity.own} units against {capacity.enemies}, of {', '.join(capacity.kinds)}"


@entry
def _observe(
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
    blocks: Sequence[Blocks],
    seat: int,
    observation: Vector[np.float32],
    mask: Vector[np.bool_],
) -> None:
    observe(bouts[0].fight, tables[0], blocks[0], seat, observation)
    fill_mask(bouts[0].fight, tables[0], blocks[0], seat, mask)
