"""The battle engine that dungeons, land and sea share. `flow.py` has the order of play."""
