"""Watching and playing games: the browser table, the terminal table, and replays as GIFs and pages."""
