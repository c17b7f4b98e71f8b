"""The heuristic that the three Heroes III scenarios share. Each scenario's module has its own weights."""
