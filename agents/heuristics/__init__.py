"""One module per game, named after it in snake case, with its `rate` rule and a `REVISION`."""
