"""The expert without its scouts: a rival that spends nothing on knowing."""

from rts_agents.manager import Team, WaryRecon

agent = Team(recon=WaryRecon)
