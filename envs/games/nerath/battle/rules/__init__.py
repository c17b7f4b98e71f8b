"""The compiled rules of `NerathBattle`. `flow.py` has the order of play."""
