"""Training policies with Stable-Baselines3. docs/training.md is the manual."""
