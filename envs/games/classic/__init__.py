"""Two games with known results, which calibrate the library and show how a game is written."""
