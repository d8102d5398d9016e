"""The shipped opponent model: alone, in an agent, and in OpponentBelief."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from envs.classifying import FEATURES
from envs.playing import ENV_ID, SHORT_RULES, SHORT_STEPS, assert_same, make, steps
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from scipy.special import softmax
from staging import Stage

from rts_agents.learned import Policy, load_policy, save_policy
from rts_agents.modelling import STYLES, Recogniser, load_classifier
from rts_agents.modelling.classifier import SHIPPED_FOLDER
from rts_agents.wrappers import ManagerAssist, OpponentBelief
from rts_agents.wrappers.tables import tables_under
from rts_gym.game.player_view import PlayerView


def test_the_compiled_network_gives_the_softmax_of_the_stored_one():
    features = np.random.default_rng(0).random((50, len(FEATURES)), np.float32)
    features[features < 0.8] = 0
    expected = softmax(load_policy(SHIPPED_FOLDER).policy.scores(features), axis=1)
    assert load_classifier(FEATURES).confidences(features) == pytest.approx(expected, abs=1e-4)


def test_what_does_not_fit_is_refused(tmp_path):
    with pytest.raises(ValueError, match=f"expected {len(FEATURES)} features"):
        load_classifier(FEATURES).confidences(np.zeros((2, 5), np.float32))
    with pytest.raises(ValueError, match=r"lacks: \['clock'\]"):
        load_classifier(FEATURES[1:])
    shipped = load_policy(SHIPPED_FOLDER).policy
    spec = shipped.spec.model_copy(update={"action_names": tuple("abcdefg")})
    save_policy(Policy(spec, shipped.layers), tmp_path)
    with pytest.raises(ValueError, match="no model of styles"):
        OpponentBelief(make(), tmp_path)


def test_a_model_with_more_outputs_than_styles_never_reaches_the_kernel(tmp_path):
    shipped = load_policy(SHIPPED_FOLDER).policy
    first, last = shipped.layers
    doubled = last._make(np.concatenate([part, part], axis=-1) for part in last)
    save_policy(Policy(shipped.spec.model_copy(update={"heads": 2}), [first, doubled]), tmp_path)
    with pytest.raises(ValueError, match=f"{tmp_path.name}: styles is no model of styles"):
        load_classifier(FEATURES, tmp_path)


@pytest.mark.parametrize("new_unit", [False, True])
def test_a_recogniser_starts_neutral_and_heeds_only_what_it_sees(new_unit, toml_file):
    scout = '[units.spy]\nmade_at = "hall"\ncost = { gold = 1, ticks = 9 }\nhp = 9\nstep_ticks = 9'
    stage, recogniser = Stage(rules=toml_file(scout) if new_unit else None), Recogniser()
    for x in range(0, 12, 3):
        stage.place(1, "guard_tower", (40 + x, 12))
    stage.place(1, "lumber_mill", (44, 7))
    stage.run(60)
    assert max(recogniser.update(stage.view()).values()) < 0.2
    stage.run(9000)
    before = recogniser.update(stage.view())["defensive-bunker"]
    stage.place(0, "flying_machine", (45, 13))
    stage.run(15)
    assert recogniser.update(stage.view())["defensive-bunker"] > max(before, 0.9)
    assert recogniser.style == "defensive-bunker"
    assert sum(recogniser.confidences.values()) == pytest.approx(1)
    assert max(recogniser.update(Stage().view()).values()) < 0.2  # a new game


@pytest.mark.parametrize("style", STYLES)
def test_the_wrapper_and_a_recogniser_agree_and_name_the_style(style):
    env = OpponentBelief(make(opponent=style, map="coast", split="validation"))
    env, recogniser, named = ManagerAssist(env, learn="income"), Recogniser(), []
    (table,) = tables_under(env.unwrapped)
    for observation, _, is_over, _, info in steps(env, lambda *_: [0]):
        if is_over or info["tick"] > 12 * 1800:
            break
        if info["tick"] % 3000 == 0:
            recogniser = pickle.loads(pickle.dumps(recogniser))
        assert list(recogniser.update(PlayerView(*table.learner)).values()) == [*observation[-7:]]
        named.append(recogniser.style)
    assert style in named[-30:]


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_the_wrapper_passes_the_checker_and_names_its_features():
    env = OpponentBelief(make())
    check_env(env, skip_render_check=True)
    assert env.observation_names[-7:-5] == (
        "belief_aggressive_infantry",
        "belief_aggressive_cavalry",
    )
    assert env.reset(seed=1)[0][:-7].tolist() == make().reset(seed=1)[0].tolist()
    with pytest.raises(ValueError, match="before any wrapper that changes observations"):
        OpponentBelief(env)
    with pytest.raises(TypeError, match="needs RTS-Full-v0"):
        OpponentBelief(gym.make("rts_gym:RTS-Classify-v0"))


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_wrapped_batch_equals_wrapped_envs(mode):
    options = {"map": "small", "rules": SHORT_RULES, "fog": False}
    native = OpponentBelief(gym.make_vec(ENV_ID, 3, autoreset_mode=mode, threads=2, **options))
    sync = SyncVectorEnv([lambda: OpponentBelief(make(**options))] * 3, autoreset_mode=mode)
    assert native.observation_space == sync.observation_space
    assert_same(native.reset(seed=0), sync.reset(seed=0))
    for _ in range(2 * SHORT_STEPS):
        ours, theirs = (envs.step(np.zeros(3, int)) for envs in (native, sync))
        assert_same(ours, theirs)
        if mode == AutoresetMode.DISABLED and ours[2].any():
            assert_same(*(envs.reset(options={"reset_mask": ours[2]}) for envs in (native, sync)))


def test_a_copy_of_the_wrapper_goes_on_alike():
    env = OpponentBelief(make(fog=False))
    env.reset(seed=0)
    first = [env.step(0) for _ in range(60)][-1][0]
    twin = pickle.loads(pickle.dumps(copy.deepcopy(env)))
    ours, theirs = ([each.step(0) for _ in range(60)] for each in (env, twin))
    assert_same(ours, theirs)
    assert not np.allclose(first[-7:], ours[-1][0][-7:], atol=0.02)
