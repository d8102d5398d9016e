"""The trained policy that has a name in the full game. docs/baselines.md tells how it was made."""

from rts_agents.learned.storage import SHIPPED, load_policy

ppo = load_policy(SHIPPED / "full")
