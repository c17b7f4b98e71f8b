"""The market of lots, which is the project's own."""

import pytest

import meeplegym
from tests.envs.games.nerath.scenes import Table


def market(lots, gold=(9, 9), rules=None, **state):
    return Table("NerathBattle", rules, market=lots, gold=list(gold), **state)


def test_a_lot_is_sold_whole_and_once_at_the_printed_prices():
    table = market("3 footsoldier, 2 wizard L4, monster").do("buy wizard L4")
    assert (table["attacker"], table["gold"], table["market"]) == ("2 wizard L4", [3, 9], "3 footsoldier, monster")
    assert (table.player, table.legal) == (1, {"buy footsoldier", "buy monster"})


def test_a_lot_needs_the_gold_the_berths_and_the_figures_for_all_of_it():
    assert market("5 footsoldier, 4 monster, rogue").legal == {"buy footsoldier", "buy rogue L1"}
    assert market("2 rogue, fighter", attacker="warship, wizard").legal == {"buy fighter L1", "buy warship"}
    assert market("2 rogue, fighter, 2 priest", attacker="5 fighter").legal == {"buy fighter L1", "buy priest L1"}


def test_a_side_buys_on_alone_and_the_battle_starts_when_neither_can_buy():
    table = market("dragon, rogue, monster, 3 siege engine", gold=(6, 5)).do("buy dragon").do("buy rogue L1")
    assert (table.player, table.legal) == (1, {"buy monster"})
    table.do("buy monster")
    assert (table["stage"], table["gold"], table["market"]) == ("fight", None, None)


def test_a_side_with_no_troops_and_no_lot_in_reach_buys_one_piece():
    table = market("4 fighter, monster", gold=(2, 3)).do("buy fighter L1")
    assert (table["attacker"], table["market"]) == ("fighter L1", "4 fighter L1, monster")


def test_a_sold_out_market_is_not_an_open_one():
    table = market("", attacker="warship", defender="warship")
    assert table.game.from_json(table.game.to_json(table.state)).tobytes() == table.state.tobytes()
    assert table.legal == {"buy warship"}


def test_the_deal_draws_from_the_bag_without_putting_back():
    """The land bag has 8 fighters, 8 wizards, 8 rogues, 4 priests and 26 others."""
    drawn = market("11 footsoldier", (24, 28), stage="deal").odds(lambda after: after["market"])
    assert (drawn["12 footsoldier"], drawn["11 footsoldier, dragon"]) == pytest.approx((1 / 43, 3 / 43))


def test_the_deal_stops_at_its_share_of_the_gold_and_the_attacker_picks_first():
    game = meeplegym.load_game("NerathBattle", budget=10, defender_bonus=0, sea_bonus=0, market_percent=150)
    for view in game.view(game.initial(0, count=40)):
        assert view.data.side == "attacker"
        assert 30 <= sum(lot.price for lot in view.data.market if lot.piece != "warship") < 30 + 5  # a dragon costs 5


def test_a_lot_shows_its_whole_price():
    table = market("3 fighter L2, 2 dragon")
    view, block = table.game.view(table.state), table.game.observation_layout["market"]
    assert [action.detail for action in view.legal] == ["6 gold for 3, each: 1d10 (0.50 hits a round), 1 HP"]
    assert "2 x dragon for 10 gold" in view.text
    assert list(view.obs[block.slice].reshape(block.shape)[1]) == [6 / 8, 1 / 2, 1 / 4]


def test_a_priest_can_be_the_best_buy():
    """In a long fight, healing a fighter is worth more than any other hero in that berth."""

    def chance(hero):
        armies = {"attacker": f"warship, fighter L4, {hero} L4", "defender": "warship, 2 fighter L4"}
        return meeplegym.solve("NerathBattle", rules=armies | {"retreat": "loss"}).win_probability

    assert chance("priest") > max(map(chance, ("fighter", "wizard", "rogue")))
