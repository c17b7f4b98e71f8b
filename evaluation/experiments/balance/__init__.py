"""`meeplegym.balance`: a search of rules and cells for a stated target."""
