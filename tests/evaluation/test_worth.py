import numpy as np
import pytest

import meeplegym
from meeplegym.envs.content.parameters import ContentRules
from meeplegym.envs.content.pieces import pieces_of
from meeplegym.envs.runtime.registry import BUILT_IN, game_class
from meeplegym.evaluation.figures.worth import surviving
from meeplegym.evaluation.matches.holdings import HoldingsMeter
from meeplegym.evaluation.matches.match import Played, make_match
from tests.envs.content.fair import Fair
from tests.evaluation.players import same_results

WITH_CONTENT = [name for name in BUILT_IN if issubclass(game_class(name).rules_type(), ContentRules)]


def unit(name, **figures):
    shared = {"creature": name, "name": name, "group": "castle", "tier": "silver", "type": "ground"}
    shared |= {"attack": 3, "defense": 1, "hp": 4, "initiative": 5, "gold": 8} | figures
    return {f"{name}_{side}": shared | {"side": side} for side in ("few", "pack")}


def by_name(results):
    return {piece.name: piece for piece in results.pieces}


def test_a_bargain_helps_its_holder_and_what_nobody_can_afford_is_dominated_and_never_used(cli, tmp_path):
    units = unit("lions", attack=9, hp=9, gold=2) | unit("snails", gold=99)
    of = ["units.castle_lions", "units.snails_few"]
    found = meeplegym.worth("NavalCombat", of, rules={"content": {"units": units}}, episodes=300, workers=1)
    lions, snails = found.pieces
    assert lions.flags == ["helps"] and lions.rows == ["lions_few", "lions_pack"] and lions.holder_win_rate > 0.75
    assert snails.flags == ["never_used", "dominated"] and "castle_lions" in snails.dominated_by
    assert "castle_zealots" not in snails.dominated_by  # which shoot, and so are another kind of thing
    assert {row.without for row in found.rows} == {"", "units.castle_lions"} and found.tested == 1
    page = meeplegym.report(found, tmp_path / "page.html").read_text()
    assert "castle_snails (dominated)" in page and page.count("<img") == 1


def test_the_holder_is_the_seat_that_was_given_the_piece():
    """Seat 1 always has the dragon, so its holder wins exactly when seat 1 does, whichever agent sits there."""
    rules = {"attacker": "4 footsoldiers", "defender": "dragon, footsoldier", "retreat": "loss"}
    found = meeplegym.worth("NerathBattle", "pieces", rules=rules, episodes=200, workers=1)
    rows = [row for row in found.rows if row.match == 0 and row.outcome != row["opponent1.outcome"]]
    second_seat = np.mean([(row.outcome > 0) == (row.seat == 1) for row in rows])
    dragon, footsoldier, wizard = map(by_name(found).get, ("dragon", "footsoldier", "wizard"))
    assert 0.1 < second_seat < 0.9 and dragon.holder_win_rate == pytest.approx(second_seat)
    assert dragon.flags == ["cannot_be_removed"] and "dragon" in dragon.needed
    assert footsoldier.in_play == 1 and "holder_win_rate" not in footsoldier  # both sides have one
    assert wizard.flags == ["never_used", "cannot_be_removed"]


def test_in_a_solo_game_the_effect_is_the_solvers_difference(tmp_path):
    rules = {"party": "2 fighter, wizard", "guardians": "face-down"}
    ogre = {"guardians": {"ogre_king": {"copies": 9, "dice": 8, "die": 12, "armor": 8}}}
    chances = [meeplegym.solve("NerathDelve", rules=rules | {"content": one}).win_probability for one in (ogre, None)]
    settings = {"rules": rules | {"content": ogre}, "agent": "optimal", "episodes": 400, "workers": 1}
    [piece] = meeplegym.worth("NerathDelve", "guardians.ogre_king", **settings).pieces
    assert piece.effect_ci[0] < chances[0] - chances[1] < piece.effect_ci[1] and piece.flags == ["hurts"]


def test_a_game_that_names_no_holders_shows_what_changes_nothing_and_what_is_needed(tmp_path):
    found = meeplegym.worth(Fair, episodes=30, workers=1, out=tmp_path)
    pieces = by_name(found)
    assert pieces["big"].flags == ["never_used"] and "in_play" not in pieces["big"]
    assert pieces["plain"].flags == ["cannot_be_removed"] and "prizes.toml" in pieces["plain"].needed
    longer = meeplegym.worth(Fair, episodes=60, workers=1, out=tmp_path, resume=True)
    same_results(longer, meeplegym.worth(Fair, episodes=60, workers=2))


def test_an_item_that_is_seldom_bought_is_worth_little():
    """The heuristic must not go shopping for the place that a removed item leaves."""
    [salve] = meeplegym.worth("Neoba", "items.salve", episodes=200, workers=1).pieces
    assert 0 < salve.in_play < 0.2 and abs(salve.effect) < 0.2


def test_holms_method_steps_down_and_stops_at_the_first_failure():
    assert surviving([0.012, 0.9, 0.016, 0.03], 0.05) == {0, 2}  # the bars are 0.0125, 0.0167 and 0.025
    assert surviving([0.02, 0.02, 0.02], 0.05) == set()


@pytest.mark.parametrize("name", WITH_CONTENT)
def test_every_game_says_who_had_pieces_of_its_tables(name):
    match = make_match(name, "heuristic")
    batch, pack = match.batch(4, keep_journals=True), match.game.rules.content
    played = Played(match.play(batch, np.arange(4)).columns)
    HoldingsMeter(0)(match, batch, played)
    declared = {f"{one.name}.{piece}" for one in pack.content.tables if one.pieces for piece in pieces_of(pack, one)}
    seen = set(played.details["holdings"]["piece"].to_pylist())
    assert seen and seen <= declared
    table, piece = min(seen).split(".", 1)
    [entry] = meeplegym.worth(name, f"{table}.{piece}", episodes=4, workers=1).pieces
    assert entry.in_play > 0 and (entry.needed or entry.pairs == 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Pig"], "no units, cards or other data files"),
        (["NavalCombat", "--of", "unit"], "Did you mean 'units'"),
        (["NavalCombat", "--of", "units.castle_grifins"], "Did you mean 'castle_griffins'"),
        (["CreatureBank", "--position", "crypt-naval"], "leave it out"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    done = cli("worth", *arguments)
    assert done.status == 2 and message in done.err
