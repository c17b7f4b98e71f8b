"""A regular package, so that one named `tests` in an installed library cannot hide it."""
