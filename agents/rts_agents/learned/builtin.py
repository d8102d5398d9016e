"""The trained policy that has a name in the full game. docs/baselines.md tells how it was made."""

from rts_agents.learned.storage import SHIPPED, as_agent, read_policy

ppo = as_agent(read_policy(SHIPPED / "full").renamed("ppo"))
