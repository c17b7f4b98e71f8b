"""Automatic combat: the fixed policy that fights the scenarios' battles under `combat="auto"`.

It is part of those games' rules, so it has no options, and any change to how it plays must raise their revisions.
To make the `heuristic` agent fight better, change `agents/heuristics/homm3/fights.py` instead.
"""
