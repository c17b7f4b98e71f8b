"""Estimates from the open board, for scores, observations and agents. No rule depends on them."""
