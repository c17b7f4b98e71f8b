"""LoreBattle. A game of search costs hundreds of the heuristic's, so only the heuristic can resolve 5 points."""

from rows import Row, at_least, gap, share, win_rate, worth

EPISODES = 4000
SEARCH = "mcts:sims=100,depth=20,exploration=0.4"
FAIR = (45, 55)
ANY = (None, None)

ROWS = [
    Row("LoreBattle", figure, target, measure)
    for figure, target, measure in [
        ("Contesting the sections is worth", at_least(5), gap("heuristic", "heuristic:contest=0", EPISODES)),
        ("Saving, over always buying, is worth", at_least(5), worth("heuristic", "saving", EPISODES)),
        ("Buying, over never buying, is worth", at_least(5), worth("heuristic", "buying", EPISODES)),
        (
            "Declaring well, over the worst declaration, is worth",
            at_least(5),
            worth("heuristic", "declaring", EPISODES),
        ),
        ("Tactical cards are worth", at_least(5), worth("heuristic", "tactics", EPISODES)),
        ("Holding a card for a better moment is worth", ANY, gap("heuristic", "heuristic:thrift=0", EPISODES)),
        (
            "Games in which a side discards down to its hand limit",
            ANY,
            share("heuristic", EPISODES, lambda rows: rows["stats.cards_discarded"] > 0),
        ),
        ("The south wins the default battle", FAIR, win_rate("heuristic", 2000, seat=0)),
        ("The south wins `the_redoubt`", FAIR, win_rate("heuristic", 2000, seat=0, rules={"scenario": "the_redoubt"})),
        ("Search wins against the heuristic", at_least(55), win_rate(SEARCH, 100)),
    ]
]
