"""The built-in agents, and the names by which agents are asked for."""
