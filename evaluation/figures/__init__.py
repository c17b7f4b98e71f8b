"""Each kind of experiment's summary, worked out from its stored episodes."""
