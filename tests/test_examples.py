"""The programs in examples/."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import torch

PPO = Path(__file__).parents[1] / "examples" / "ppo.py"


@pytest.fixture(scope="module")
def ppo():
    return runpy.run_path(str(PPO))


def test_ppo_trains_and_is_evaluated_without_sb3():
    program = (
        "import runpy, sys; sys.modules['stable_baselines3'] = None; "
        "runpy.run_path(sys.argv[1])['main'](['--steps', '1', '--games', '2'])"
    )
    done = subprocess.run([sys.executable, "-c", program, PPO], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "vs soldiers-rush" in done.stdout
    assert "Illegal actions by policy: 0 " in done.stdout


def test_advantages_stop_at_the_end_of_a_game(ppo):
    rewards, values = torch.tensor([[0.0], [1.0], [0.0]]), torch.tensor([[0.5], [0.25], [2.0]])
    ended, gamma = torch.tensor([[False], [True], [False]]), ppo["GAMMA"]
    found = ppo["estimate_advantages"](rewards, ended, values, torch.tensor([3.0]))
    first = gamma * 0.25 - 0.5 + gamma * ppo["LAMBDA"] * 0.75
    assert found[:, 0].tolist() == pytest.approx([first, 0.75, gamma * 3 - 2])


def test_an_update_favours_the_action_that_paid(ppo):
    torch.manual_seed(0)
    model = ppo["ActorCritic"](4, ["a", "b", "c"])
    seen = torch.rand(512, 4), torch.tensor([[True, True, False]]).expand(512, 3)
    with torch.no_grad():
        before, _ = model(*seen)
    actions = before.sample()
    samples = *seen, actions, before.log_prob(actions), actions.float(), actions.float()
    ppo["update"](model, torch.optim.Adam(model.parameters()), [each[None] for each in samples])
    after, _ = model(*seen)
    assert (after.probs[:, 1] > before.probs[:, 1]).all()
    assert (after.probs[:, 2] == 0).all()
