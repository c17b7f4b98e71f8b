"""The compiled rules that all three games share. `flow.py` ties them together."""
