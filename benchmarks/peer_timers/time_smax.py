"""Print SMAX's team steps a second on one core. peers.py runs this with the peer's own Python.

time_smax.py SCENARIO ENVS SECONDS

It is the peer's fastest form: many steps of many fights in one compiled call, against its
heuristic enemy. A step includes drawing random legal actions, observations, masks and resets.
"""

import os
import sys
import timeit

STEPS_A_CALL = 16


def main(scenario, count, seconds):
    import jax
    import jax.numpy as jnp
    from jaxmarl.environments.smax import HeuristicEnemySMAX, map_name_to_scenario

    env = HeuristicEnemySMAX(scenario=map_name_to_scenario(scenario))

    def as_rows(by_agent):
        return jnp.array([by_agent[name] for name in env.agents])

    def masks_of(state):
        return as_rows(env.get_avail_actions(state)) > 0

    @jax.vmap
    def begin(key):
        _, state = env.reset(key)
        return state, masks_of(state)

    @jax.vmap
    def play_step(fight, keys):
        state, masks = fight
        orders = jax.random.categorical(keys[0], jnp.where(masks, 0.0, -jnp.inf))
        actions = {name: orders[number] for number, name in enumerate(env.agents)}
        observations, state, _, _, _ = env.step(keys[1], state, actions)
        masks = masks_of(state)
        return (state, masks), (as_rows(observations), masks)  # returned, or JAX would skip them

    @jax.jit
    def play(fights, seed):
        keys = jax.random.split(jax.random.PRNGKey(seed), (STEPS_A_CALL, count, 2))
        return jax.lax.scan(play_step, fights, keys)

    fights = jax.jit(begin)(jax.random.split(jax.random.PRNGKey(0), count))
    # A new state's numbers have weak types, for which `play` would be compiled a second time.
    fights = jax.tree.map(lambda array: array.astype(array.dtype), fights)
    laps = []  # the first compiles
    while sum(laps[1:]) < seconds:
        began = timeit.default_timer()
        fights, _ = jax.block_until_ready(play(fights, len(laps) + 1))
        laps.append(timeit.default_timer() - began)
    assert play._cache_size() == 1, "a compilation was timed"
    print(STEPS_A_CALL * count * len(laps[1:]) / sum(laps[1:]))


if __name__ == "__main__":
    # Both before JAX is imported, which sizes its pool of threads.
    os.environ["JAX_PLATFORMS"] = "cpu"
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
