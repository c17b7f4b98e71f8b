"""HeroCaptains' rows."""

from rows import Row, at_least, at_most, win_rate, worth

GAME = "HeroCaptains"
SEARCH, SEARCHED = "mcts:sims=16,depth=30", 600  # a game has about 150 decisions a seat, so the search is a light one
HABITS = ("chests", "levels", "captures")

ROWS = [
    Row(GAME, "Chests are worth", at_least(5), worth(SEARCH, "chests", SEARCHED)),
    Row(GAME, "Levels are worth", at_least(5), worth(SEARCH, "levels", SEARCHED)),
    Row(GAME, "Search wins against the heuristic", at_least(50), win_rate(SEARCH, SEARCHED)),
    *(
        Row(GAME, f"The heuristic wins with {habit} off", at_most(50), win_rate(f"heuristic:{habit}=false", 6000))
        for habit in HABITS
    ),
]
