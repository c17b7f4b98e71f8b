"""Where episodes are played: here, on threads, in processes or on Ray."""
