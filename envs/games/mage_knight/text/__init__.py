"""The game in words: its rules, a position, and what each action costs and does."""
