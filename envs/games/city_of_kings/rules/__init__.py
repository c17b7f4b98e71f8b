"""The compiled rules. `flow.py` has the order of play."""
