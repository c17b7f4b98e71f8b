"""The heuristic for HeroCaptains."""
