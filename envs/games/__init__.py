"""The rule sets. Each imports the kit and nothing else."""
