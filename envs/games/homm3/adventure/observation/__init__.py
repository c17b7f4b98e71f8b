"""An adventure as numbers, for a learner."""
