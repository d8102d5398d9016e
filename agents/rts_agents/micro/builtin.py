"""The searches that the arena's registry names."""

from rts_agents.micro.searches import AlphaBeta, Portfolio, Uct

alpha_beta, alpha_beta_fuzzy = AlphaBeta(), AlphaBeta("fuzzy")
uct, uct_fuzzy = Uct(), Uct("fuzzy")
portfolio, portfolio_fuzzy = Portfolio(), Portfolio("fuzzy")
