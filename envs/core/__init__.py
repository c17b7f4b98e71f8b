"""What all games share: the contract, chance, compilation and the drivers."""
