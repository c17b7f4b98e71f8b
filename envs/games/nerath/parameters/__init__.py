"""What a user may set in both games, and how armies and guardians are written."""
