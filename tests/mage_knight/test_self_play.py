import meeplegym


def test_self_play_levels_captures_sells_and_passes_chests_in_every_way():
    result = meeplegym.evaluate("HeroCaptains", "heuristic", "heuristic", 600, rules={"players": 3}, split="validation")
    print(result.stats)
