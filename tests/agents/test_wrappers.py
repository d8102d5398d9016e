import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from sb3_contrib import MaskablePPO

import rts_gym
from rts_agents.advice import AdvisedAgent, Adviser
from rts_agents.wrappers import ExpertAdvice, ManagerAssist, RecordReplay
from rts_baselines.vec_env import SB3VecEnv
from rts_gym.game.match import Fixture, play

ID = "rts_gym:RTS-Full-v0"
SEATS = ["strategy", "income", "tactics"]
WRAPPERS = {
    "advice": ExpertAdvice,
    "script advice": lambda env: ExpertAdvice(env, "soldiers-rush"),
    **{seat: lambda env, seat=seat: ManagerAssist(env, seat) for seat in SEATS},
}


class Counter(Adviser):
    questions = 0

    def advise(self, *situation):
        self.questions += 1
        return 0


@pytest.fixture
def short(tmp_path):
    path = tmp_path / "short.toml"
    path.write_text("[game]\ntime_limit = 1200\n")
    return {"rules": path, "map": "small"}


def finish(env, choose, seed=0):
    _, info = env.reset(seed=seed)
    while "outcome" not in info:
        *_, info = env.step(choose(info))
    return info


def random_legal(generator, masks):
    return np.where(masks, generator.random(masks.shape), -1).argmax(axis=-1)


@pytest.mark.parametrize("seed", range(2))
def test_following_the_advice_is_manager_macro(seed):
    info = finish(ExpertAdvice(gym.make(ID)), lambda info: info["expert_action"], seed)
    (game,) = play(
        "manager-macro", "soldiers-rush", [Fixture("medium", info["seed"], info["seat"])]
    )
    assert (info["outcome"], info["illegal_actions"]) == ("win", 0)
    assert (game.outcome, game.ticks, game.mean_units) == ("win", info["tick"], info["mean_units"])


@pytest.mark.parametrize("script", ["soldiers-rush", "knights-rush"])
def test_following_a_scripts_advice_wins(script):
    env = ExpertAdvice(gym.make(ID, opponent="passive"), script)
    info = finish(env, lambda info: info["expert_action"])
    assert (info["outcome"], info["illegal_actions"]) == ("win", 0)


@pytest.mark.parametrize(
    "expert", ["manager", "manager-2008", "defensive-tech", "knights-rush-2004"]
)
def test_ignored_advice_is_legal_and_changes_nothing(expert):
    plain, advised = gym.make(ID), ExpertAdvice(gym.make(ID), expert)
    generator, advice = np.random.default_rng(0), set()
    plain.reset(seed=1)
    _, info = advised.reset(seed=1)
    while "outcome" not in info:
        assert info["action_mask"][info["expert_action"]]
        advice.add(info["expert_action"])
        action = random_legal(generator, info["action_mask"]) * (generator.random() < 0.2)
        if info["tick"] < 6000:  # far enough for there to be more to advise than a first peasant
            action = info["expert_action"]
        observation, *_, info = advised.step(action)
        assert observation.tolist() == plain.step(action)[0].tolist()
    assert len(advice) > 2


def test_the_other_managers_win_for_an_income_learner_who_waits():
    assert finish(ManagerAssist(gym.make(ID), "income"), lambda _: 0)["outcome"] == "win"


def test_a_tactics_learner_decides_whether_the_army_attacks():
    env = ManagerAssist(gym.make(ID, opponent="passive"), "tactics")
    attack = env.action_names.index("attack")
    info = finish(env, lambda info: attack * info["action_mask"][attack] * (info["tick"] >= 21_000))
    assert info["outcome"] == "win"
    assert info["tick"] > 21_000  # long after the strategy manager would have struck


def test_a_strategy_learner_gets_what_it_asks_for_and_farms_besides():
    env = ManagerAssist(gym.make(ID, opponent="passive"), "strategy")
    train, features = env.action_names.index("train_peasant"), env.unwrapped.observation_names
    observation, info = env.reset(seed=0)
    for _ in range(100):
        observation, *_, info = env.step(train * info["action_mask"][train])
    owned = {name for name, value in zip(features, observation, strict=True) if value > 0.5}
    assert {name for name in owned if name.startswith("own_")} == {"own_peasant", "own_farm"}


def test_a_masked_choice_is_counted_and_one_out_of_range_refused():
    env = ManagerAssist(gym.make(ID), "tactics")
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [True, False, False, False, False]
    assert env.step(3)[-1]["illegal_actions"] == 1
    with pytest.raises(ValueError, match="from 0 to 4"):
        env.step(5)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_wrapped_batch_equals_wrapped_single_envs(wrap, mode, short):
    native = wrap(gym.make_vec(ID, 3, autoreset_mode=mode, threads=2, **short))
    singles = SyncVectorEnv([lambda: wrap(gym.make(ID, **short))] * 3, autoreset_mode=mode)
    generator = np.random.default_rng(0)
    ours, theirs = native.reset(seed=4), singles.reset(seed=4)
    for _ in range(45):
        assert ours[0].tolist() == theirs[0].tolist()
        for key in {"action_mask", "expert_action"} & set(theirs[-1]):
            assert ours[-1][key].tolist() == theirs[-1][key].tolist()
        actions = random_legal(generator, ours[-1]["action_mask"])
        ours, theirs = native.step(actions), singles.step(actions)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_wrapped_env_can_be_copied_in_mid_game(wrap, clone):
    env = wrap(gym.make(ID))
    _, info = env.reset(seed=0)
    for _ in range(60):
        *_, info = env.step(info.get("expert_action", 0))
    twin = clone(env)
    for _ in range(60):
        action = info.get("expert_action", 0)
        observation, *_, info = env.step(action)
        twin_observation, *_, twin_info = twin.step(action)
        assert observation.tolist() == twin_observation.tolist()
        assert info.get("expert_action") == twin_info.get("expert_action")


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped version")
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_gymnasium_accepts_the_wrappers(wrap):
    check_env(wrap(gym.make(ID)), skip_render_check=True)


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize("wrap", [WRAPPERS["advice"], WRAPPERS["strategy"]])
def test_maskable_ppo_keeps_to_the_wrappers_masks(wrap, batched, short):
    env = SB3VecEnv(wrap(gym.make_vec(ID, 2, **short))) if batched else wrap(gym.make(ID, **short))
    infos = []
    model = MaskablePPO("MlpPolicy", env, n_steps=32, batch_size=32, n_epochs=1, seed=0)
    model.learn(64, callback=lambda found, _: infos.extend(found["infos"]) or True)
    assert len(infos) == 64
    assert {info["illegal_actions"] for info in infos} == {0}


def test_advising_a_game_under_way_leaves_the_expert_as_it_was():
    expert, env = AdvisedAgent(Counter(), "counter"), gym.make(ID)
    env.reset(seed=0)
    ExpertAdvice(env, expert).step(0)
    assert expert.adviser.questions == 0


def test_a_step_that_needs_a_reset_gives_no_orders(short):
    envs = ManagerAssist(gym.make_vec(ID, 2, autoreset_mode="Disabled", **short))
    envs.reset(seed=0)
    while not envs.step([0, 0])[2].any():
        pass
    envs.reset(options={"reset_mask": np.array([True, False])})
    games = envs.unwrapped.cores[0].batch.games
    before = games.tobytes()
    with pytest.raises(ResetNeeded):
        envs.step([envs.action_names.index("train_peasant"), 0])
    assert games.tobytes() == before


@pytest.mark.parametrize("make", [gym.make, gym.make_vec, rts_gym.parallel_env])
def test_a_recorder_needs_a_folder_and_an_env_to_itself(make, tmp_path):
    with pytest.raises(TypeError, match="folder"):
        RecordReplay(make(ID))
    with pytest.raises(ValueError, match="recorded already"):
        RecordReplay(RecordReplay(make(ID), tmp_path / "a", np.int64(2)), tmp_path / "b")


def test_wrappers_say_what_they_cannot_do():
    with pytest.raises(ValueError, match="learn must be one of strategy, income, tactics"):
        ManagerAssist(gym.make(ID), "recon")
    with pytest.raises(ValueError, match="random gives no advice"):
        ExpertAdvice(gym.make(ID), "random")
    with pytest.raises(ValueError, match="before any wrapper that changes the actions"):
        ExpertAdvice(ManagerAssist(gym.make(ID)))
    with pytest.raises(TypeError, match="needs RTS-Full-v0"):
        ManagerAssist(gym.make("CartPole-v1"))
