import itertools
import json
import sys

import gymnasium as gym
import numpy as np
import pytest
from staging import Stage

from rts_baselines.cli.timing import GROUPS_HELP
from rts_baselines.speed import battles, cases, envs
from rts_baselines.speed.clock import Clock, time_work
from rts_baselines.speed.sampling import random_legal_actions
from rts_gym.arena.registry import agent_names as arena_agent_names
from rts_gym.game.registry import agent_names


def test_the_clock_leaves_out_the_warming_up_and_whatever_is_off_it():
    now = [0.0]

    def work(clock):
        for cost in itertools.chain([100], itertools.repeat(2)):
            now[0] += 1
            with clock:
                now[0] += cost
            clock.count += 10
            clock.units.append(cost)
            yield

    timing = time_work(work, seconds=0, timer=lambda: now[0])
    assert (timing.per_second, timing.counted, timing.mean_units) == (5, 10, 2)


def test_the_table_of_cases_is_complete():
    names = [case.name for _, case in cases.chosen_cases(["all"])]
    assert len(set(names)) == len(names)
    assert set(itertools.chain(*cases.RATIOS.values())) <= set(names)
    assert {name.split(",")[0] for name in names} >= {*agent_names(), *arena_agent_names()}
    assert set(cases.POLICIES) == {name for name in gym.registry if name.startswith("RTS-")}
    assert all(group in GROUPS_HELP for group in cases.GROUPS)


@pytest.mark.parametrize(
    "name",
    [
        "RTS-Full-v0, single",
        "RTS-FullUnits-v0, PettingZoo",
        "RTS-Micro-v0 x64, SB3",
        "RTS-Micro-v0 x64, opening",
        "RTS-Micro-v0, render",
        "RTS-Micro-v0, deepcopy",
        "RecordReplay, single",
        "Versus",
        "watch, 400 units",
        "passive",
        "kiter, protoss-5",
    ],
)
def test_each_kind_of_work_runs(name):
    (case,) = (case for _, case in cases.chosen_cases(["all"]) if case.name == name)
    assert time_work(case.work, 0).counted > 0


def test_a_round_of_a_batch_ends_a_game_in_every_env():
    clock = Clock(float)
    next(envs.vector(clock, cases.FULL, 3, map="small"))
    assert len(clock.units) >= 3


@pytest.mark.parametrize("env_id", [cases.FULL, cases.UNITS, cases.MICRO])
def test_random_actions_are_legal_and_varied(env_id):
    env = gym.make(env_id)
    mask = env.reset(seed=0)[1]["action_mask"]
    actions = random_legal_actions(env.action_space)(None, np.tile(mask, (50, 1)))
    sizes = np.atleast_1d(getattr(env.action_space, "nvec", 0))
    assert mask[actions.reshape(50, -1) + sizes.cumsum() - sizes].all()
    assert len(np.unique(actions, axis=0)) > 1


def test_an_action_is_a_step_or_a_blow():
    assert battles.count_actions(Stage("f").games) == 0
    assert battles.count_actions(Stage("fF").games) == 6  # three blows each, 25 ticks apart


def test_the_command_reports_cases_and_their_ratio(run):
    report = json.loads(run("speed growth --only battle --seconds 0 --json")[1])
    few, many = report["cases"]
    assert (few["mean_units"], many["mean_units"]) == pytest.approx((40, 400), rel=0.05)
    assert list(report["ratios"].values()) == [few["per_second"] / many["per_second"]]


def test_the_table_has_a_row_for_each_case(run):
    heading, row = run("speed --only Versus --seconds 0")[1].splitlines()
    assert heading.startswith("WRAPPERS")
    assert row.split()[:3:2] == ["Versus", "steps"]


@pytest.mark.parametrize(
    ("line", "message"),
    [("speed fast", "unknown group 'fast'"), ("speed arena --only moon", "no case of arena")],
)
def test_a_bad_choice_is_refused(run, line, message):
    code, _, error = run(line)
    assert code == 2
    assert message in error


def test_a_case_that_needs_a_missing_extra_is_skipped(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "rts_baselines.vec_env", None)
    code, out, error = run("speed --only SB3 --only Versus --seconds 0 --json")
    assert (code, error.count("skipped")) == (0, 4)
    assert error.count("INTERFACES") == 1
    assert [case["name"] for case in json.loads(out)["cases"]] == ["Versus"]
