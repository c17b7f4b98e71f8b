"""The battle in words: its rules, its state, and the cost and effect of each action."""
