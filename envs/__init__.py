"""The games, the contract that they follow, and the adapters that make environments of them."""
