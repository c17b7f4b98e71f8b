"""What plays a game: the registry, the forward model, batches and views."""
