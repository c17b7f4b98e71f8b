"""Gymnasium, vector, Stable-Baselines3 and PettingZoo environments over one batch."""
