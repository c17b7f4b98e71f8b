"""Tournaments, comparisons, sweeps and datasets: planned as matches, played by workers, stored and reported."""
