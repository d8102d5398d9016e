"""The trained policies that have names in the full game; see docs/baselines.md."""

from rts_agents.learned.storage import SHIPPED, as_agent, read_policy

ppo = as_agent(read_policy(SHIPPED / "full").renamed("ppo"))
ppo_v1 = as_agent(read_policy(SHIPPED / "full").renamed("ppo-v1"))
