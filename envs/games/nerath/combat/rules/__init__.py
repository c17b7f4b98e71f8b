"""The compiled rules of a battle. `flow.py` has the order of play."""
