"""A policy's folder: policy.json describes the network, and policy.npz holds its weights."""

from pathlib import Path

from rts_agents import PolicyAgent
from rts_agents.learned.arrays import check_arrays, read_arrays, write_arrays
from rts_agents.learned.policy import Layer, Policy, PolicySpec, layer_arrays
from rts_gym.errors import InputError
from rts_gym.files import FilePath, blaming, read_json, validated, write_json
from rts_gym.game.agents import Agent

SPEC_FILE = "policy.json"
WEIGHTS_FILE = "policy.npz"
SHIPPED = Path(__file__).with_name("shipped")


def save_policy(policy: Policy, folder: FilePath) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    write_arrays(Path(folder, WEIGHTS_FILE), layer_arrays(policy.layers))
    write_json(Path(folder, SPEC_FILE), policy.spec.model_dump())


def load_policy(folder: FilePath) -> Agent:
    """The agent saved in a folder, such as a training run's."""
    return as_agent(read_policy(folder))


def read_policy(folder: FilePath) -> Policy:
    spec_path, weights_path = Path(folder, SPEC_FILE), Path(folder, WEIGHTS_FILE)
    if not spec_path.is_file():
        raise InputError(f"{folder} holds no {SPEC_FILE}; give the folder of a training run")
    spec = validated(PolicySpec, read_json(spec_path), spec_path)
    arrays = read_arrays(weights_path)
    with blaming(weights_path):
        check_arrays(arrays, spec.arrays)
    ordered = [arrays[name] for name in spec.arrays]
    return Policy(spec, list(map(Layer, ordered[::2], ordered[1::2], strict=True)))


def as_agent(policy: Policy) -> Agent:
    """An agent that refuses a game whose features or actions are not those it was trained on."""
    spec = policy.spec
    if spec.heads:
        raise InputError(f"{spec.name} has a head for each unit, so it plays only in the arena")
    if spec.role:
        from rts_agents.learned.assisted import AssistedAgent  # nobody else needs the managers

        return AssistedAgent(policy, spec.role)
    return PolicyAgent(
        policy, spec.name, observation_names=spec.observation_names, action_names=spec.action_names
    )
