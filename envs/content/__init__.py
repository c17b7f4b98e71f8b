"""Content packs: a game's data files, and the rows that a user adds to them or changes."""
