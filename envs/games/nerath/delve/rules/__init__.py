"""The compiled rules of a campaign. `flow.py` has the order of play."""
