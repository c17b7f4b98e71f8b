"""The game's terms and figures, and the readers of its data files."""
