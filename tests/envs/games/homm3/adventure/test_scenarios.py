"""Each scenario's printed start, its own rules, and every way for it to end."""

from collections import Counter

import pytest

import meeplegym
from meeplegym.envs.games.homm3.adventure.tables.content import CONTENT
from meeplegym.envs.games.homm3.adventure.tables.tiles import TILES
from tests.envs.games.homm3.adventure.adventures import (
    BREAKOUT,
    COMPACT,
    ISLAND,
    SWAMPLAND,
    Adventure,
    army,
    before,
    means,
)

PLAY, VISIT = {"combat": "play"}, "step A.ne"
OBELISKS = {name: {"face": face} for name, face in zip("HIJ", ("N3", "N4", "N5"), strict=True)}
SEEN = {f"{name}.c": {"cubes": 1} for name in "HIJ"}


@pytest.mark.parametrize(
    ("game", "players", "rounds", "resources", "gold", "buildings", "tiles"),
    [
        (ISLAND, 1, 16, means(10, 4), 10, [], (1, 4, 2)),
        (SWAMPLAND, 2, 14, means(16, 4, 1), 15, [], (2, 3, 4)),
        (BREAKOUT, 2, 11, means(10, 4), 10, ["city_hall"], (3, 3, 4)),
        (BREAKOUT, 3, 11, means(10, 4), 10, ["city_hall"], (4, 4, 6)),
        (BREAKOUT, 4, 11, means(10, 4), 10, ["city_hall"], (5, 5, 8)),
    ],
)
def test_the_printed_start(game, players, rounds, resources, gold, buildings, tiles):
    model = meeplegym.load_game(game, difficulty="impossible", **({"players": players} if game == BREAKOUT else {}))
    data = model.view(model.initial(0)).data
    kinds = Counter(tile.kind for tile in data.tiles)
    assert (data.rounds, (kinds["start"] + kinds["enemy"], kinds["near"], kinds["far"])) == (rounds, tiles)
    assert len({player.faction for player in data.players}) == players
    for player in data.players:
        assert (player.resources, player.income) == (resources, means(gold))
        assert player.buildings == ["bronze_dwelling", *buildings]
        assert [unit.split()[0] for unit in player.army] == ["Few"] * 3
        assert len(player.hero.unseen) + len(player.hero.hand or ()) == 9


@pytest.mark.parametrize("seed", range(8))
def test_the_island_deals_the_whole_story_and_its_banks_in_order(seed):
    order = "FBDGCE"
    game = Adventure(agenda=[{"do": "reveal", "tile": tile} for tile in reversed(order)])
    game.state = game.game.advance(game.state, seed)
    while game.data.decision != "turn":
        game.state = game.game.advance(game.act("turn 0").state, seed + 100 * len(game.written["agenda"]))
    places = Counter(field.location for field in game.data.fields)
    assert "F5" in [tile.face for tile in game.data.tiles]
    assert places["witch_hut"] >= 2 and places["trading_post"] >= 2 and places["water_wheel"] >= 1
    banks = {field.name[0]: field.bank for field in game.data.fields if field.bank}
    assert [banks[name] for name in "BCFDGE"] == [
        *("imp_cache", "imp_cache", "griffin_conservatory", "naga_bank", "pyramid", "dragon_utopia")
    ]


def test_f5_is_as_likely_to_be_the_first_far_tile_as_the_second():
    game = Adventure(agenda=[{"do": "reveal", "tile": "B"}])
    odds = {game.game.view(state, 0).data.tiles[1].face: odds for odds, state in game.game.outcomes(game.state)}
    assert odds == pytest.approx({f"F{number}": 1 / 2 if number == 5 else 1 / 16 for number in range(1, 10)})


@pytest.mark.parametrize(("won", "over"), [(4, False), (5, True)])
def test_the_sixth_bank_wins_the_island_and_each_gives_a_token(won, over):
    spots = ["A.e", "A.se", "A.sw", "A.w", "A.nw"][:won]
    beaten = {spot: {"location": "bank", "bank": "crypt", "used": True} for spot in spots}
    game = before("bank", marks={"bank": "imp_cache"}, fields=beaten, rules=PLAY).do(VISIT).decide_fight(0)
    assert (game.over, game.returns) == (over, [float(over)])
    assert over or game.you.tokens == 1


@pytest.mark.parametrize(("name", "tokens"), [(SWAMPLAND, 1), (BREAKOUT, 0)])
def test_a_bank_gives_a_token_in_the_swampland_and_not_in_the_breakout(name, tokens):
    game = before("bank", name, marks={"bank": "imp_cache"}, rules=PLAY).do(VISIT).decide_fight(0)
    assert game.you.tokens == tokens


@pytest.mark.parametrize(
    ("name", "last", "returns"), [(ISLAND, 16, [-1]), (BREAKOUT, 11, [-1, -1]), (SWAMPLAND, 14, [0, 0])]
)
def test_time_runs_out(name, last, returns):
    assert not Adventure(name, round=last - 1).end_round().over
    game = Adventure(name, round=last).end_round()
    assert game.over and game.returns == returns


def at_the_gate(fields, **more):
    return Adventure(BREAKOUT, tiles=OBELISKS, fields=fields, you={"field": "C.w"}, rules=PLAY, **more)


def test_the_enemy_town_is_shut_until_every_obelisk_is_visited():
    assert "step C.c" not in at_the_gate({"H.c": {"cubes": 1}, "I.c": {"cubes": 2}}).legal
    assert "step C.c" in at_the_gate(SEEN).legal


def test_the_garrison_is_three_bronze_packs_and_two_gold_few():
    game = at_the_gate(SEEN).do("step C.c", "deploy r0c0", "deploy r0c1").act("deploy r0c2")
    assert {unit.name: unit.space for unit in game.data.fight.enemies} == {
        "Pack Wolf Raiders": "r3c0",
        "Pack Goblins": "r3c1",
        "Few Behemoths": "r3c2",
        "Few Cyclopes": "r4c0",
        "Pack Orcs": "r4c1",
    }


@pytest.mark.parametrize(("cubes", "returns"), [(0, [0, 0]), (2, [1, 1])])
def test_all_win_when_every_cube_is_on_the_town(cubes, returns):
    game = at_the_gate(SEEN | {"C.c": {"cubes": cubes}}).do("step C.c").decide_fight(0)
    assert 0 in game["C.c"].cubes and game.returns == returns and game.you.experience == 0


def test_an_obelisk_gives_each_player_one_token():
    game = before("obelisk", BREAKOUT, marks={"cubes": 2}).do(VISIT, "step A.c", VISIT)
    assert (game.you.tokens, game["A.ne"].cubes) == (1, [0, 1])
    assert before("obelisk").do(VISIT).you.tokens == 0


def test_an_allys_mine_stays_theirs_and_its_hero_is_only_passed():
    game = before("gold_mine", BREAKOUT, marks={"owner": "seat_1"}).do(VISIT)
    assert (game["A.ne"].owner, game.you.income.gold) == (1, 10)
    game = before("windmill", BREAKOUT, other={"field": "A.ne"}).do(VISIT, "end_turn")
    assert (game.you.field, game.you.resources.valuables) == ("A.c", 0)


def test_adjacent_allies_exchange_artifacts():
    hands = {"hero": {"hand": ["Speculum", "Attack"]}, "other_hero": {"hand": ["Rib Cage"]}}
    assert "barter" not in Adventure(BREAKOUT, **hands).legal
    game = Adventure(BREAKOUT, other={"field": "A.ne"}, **hands).do("barter", "give Speculum", "take seat 1's Rib Cage")
    assert (game.hand, [card.name for card in game.other.hero.hand]) == (["Attack", "Rib Cage"], ["Speculum"])


def test_a_trading_post_lets_allies_give_resources_and_still_trade():
    game = before("trading_post", BREAKOUT).do(VISIT, "give gold to seat 1", "give materials to seat 1", "pass")
    assert (game.you.resources, game.other.resources) == (means(9, 3), means(11, 5))
    assert "trade" in game.legal


@pytest.mark.parametrize("business", [["trade", "1 material for 1 gold"], ["sell a card", "sell Speculum"]])
def test_resources_can_be_given_after_the_business_too(business):
    game = before("trading_post", BREAKOUT, you={"resources": means(0, 1)}, hero={"hand": ["Speculum"]})
    assert game.do(VISIT, "pass", *business, "give gold to seat 1").other.resources.gold == 11


def mines(first, second):
    spots = [f"{tile}.{spot}" for tile in "AB" for spot in ["e", "se", "sw", "w", "nw", "ne"]]
    owners = ["seat_0"] * first + ["seat_1"] * second
    return {
        spot: {"location": "gold_mine", "guard": 0, "owner": owner} for spot, owner in zip(spots, owners, strict=False)
    }


@pytest.mark.parametrize("start", [3, 14])
def test_six_mines_bring_one_final_round(start):
    assert not Adventure(SWAMPLAND, round=3, fields=mines(5, 0)).end_round().data.final_round
    game = Adventure(SWAMPLAND, round=start, fields=mines(6, 0)).end_round()
    assert game.data.final_round and not game.over
    assert game.end_round().returns == [1, -1]


@pytest.mark.parametrize(("held", "returns"), [((3, 4), [-1, 1]), ((4, 4), [0, 0])])
def test_after_the_final_round_most_mines_wins(held, returns):
    game = Adventure(SWAMPLAND, round=8, final_round=True, fields=mines(*held)).end_round()
    assert game.over and game.returns == returns


@pytest.mark.parametrize(("start", "paid"), [(2, 25), (4, 20), (6, 25), (10, 20), (12, 25)])
def test_a_mine_on_the_edge_pays_nothing_in_a_flood(start, paid):
    held = {name: {"location": "gold_mine", "owner": "seat_0"} for name in ("A.se", "A.nw")}
    game = Adventure(SWAMPLAND, rules=COMPACT, round=start, fields=held, you={"income": {"gold": 3}})
    assert (game["A.se"].edge, game["A.nw"].edge) == (True, False)
    assert game.end_round().you.resources.gold == 16 + paid


@pytest.mark.parametrize(("number", "field", "gold"), [(4, "se", 16), (4, "nw", 21), (7, "se", 21)])
def test_a_flooded_mine_pays_its_first_captor_nothing(number, field, gold):
    game = Adventure(SWAMPLAND, rules=COMPACT, round=number, fields={f"A.{field}": {"location": "gold_mine"}}).do(
        f"step A.{field}"
    )
    assert (game.you.resources.gold, game.you.income.gold) == (gold, 20)


@pytest.mark.parametrize(
    ("number", "field", "board"), [(4, "se", "naval"), (12, "se", "naval"), (4, "nw", "regular"), (7, "se", "regular")]
)
def test_a_fight_on_the_edge_is_naval_in_a_flood(number, field, board):
    guarded = {f"A.{field}": {"location": "windmill", "guard": 2}}
    assert (
        Adventure(SWAMPLAND, round=number, fields=guarded, rules=PLAY | COMPACT).do(f"step A.{field}").data.fight.board
        == board
    )


def test_the_opponent_places_and_runs_the_neutrals_which_must_attack():
    decks = [{"cards": ["neutral_boars"]}]
    game = before(
        "windmill",
        SWAMPLAND,
        marks={"guard": 1},
        neutrals=decks,
        rules=PLAY,
        you={"army": army("castle_halberdiers_few")},
    )
    game.do(VISIT, "deploy r1c0")
    assert game.player == 1 and "pass" not in game.legal
    assert game.do("deploy r3c0").legal == {"move r2c0", "move r1c1"}
    assert game.act("move r2c0").legal == {"attack A1"}


def test_entering_an_enemy_mine_takes_its_income():
    game = before("gold_mine", SWAMPLAND, marks={"owner": "seat_1"}, other={"income": {"gold": 2}}).do(VISIT)
    assert (game.you.income.gold, game.other.income.gold, game.you.resources.gold) == (20, 15, 16)


def test_a_beaten_hero_pays_5_gold_loses_morale_and_goes_home():
    game = Adventure(SWAMPLAND, other={"field": "A.ne", "experience": 2}, rules=PLAY).do(VISIT).decide_fight(0)
    while game.data.decision != "turn":  # the winner's new level
        game.do(min(game.legal))
    assert (game.you.resources.gold, game.you.experience, game.you.field) == (21, 2, "A.ne")
    assert (game.other.resources.gold, game.other.hero.morale, game.other.field, len(game.other.army)) == (
        11,
        -1,
        "B.c",
        3,
    )


def test_a_hero_may_surrender_for_10_gold():
    lone = {
        "you": {"army": army(None, None, "castle_griffins_pack")},
        "other": {"field": "A.ne", "army": army("dungeon_troglodytes_few")},
    }
    game = Adventure(SWAMPLAND, rules=PLAY, **lone).do(VISIT, "pass", "deploy r0c0", "deploy r4c0", "surrender")
    assert (game.you.field, game.you.army, game.you.resources.gold, game.other.resources.gold) == (
        "A.c",
        ["Pack Griffins"],
        6,
        26,
    )


def test_a_town_is_defended_for_8_gold_or_falls():
    def approach():
        return Adventure(SWAMPLAND, you={"field": "B.se"}, other={"field": "B.w"}, rules=PLAY).do("step B.c")

    assert approach().do("pass")["B.c"].owner == 0
    game = approach().do("defend the town", "pass")
    assert (game.other.resources.gold, game.data.fight.enemy_hero) == (8, None)


def test_a_player_without_a_home_loses_on_a_defeat_or_after_three_full_rounds():
    taken = {"B.c": {"owner": "seat_0"}}
    game = Adventure(SWAMPLAND, fields=taken, other={"field": "A.ne"}, rules=PLAY).do(VISIT).decide_fight(0)
    assert game.returns == [1, -1]
    game = Adventure(SWAMPLAND, fields=taken, other={"field": "B.se"})
    assert [game.end_round().over for _ in range(4)] == [False, False, False, True] and game.returns == [1, -1]


def test_only_f5_has_a_garden_and_obelisks_stand_at_the_centre():
    spots = {row.tile: [row.e, row.se, row.sw, row.w, row.nw, row.ne] for row in CONTENT.built_in[TILES].values()}
    assert [tile for tile, ring in spots.items() if any("garden" in spot for spot in ring)] == ["F5"]
    assert not any("obelisk" in ring for ring in spots.values())


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ({"layout": "start 1 4 nw, start 2 1 e"}, "a start for each player"),
        ({"layout": "start 1 4 nw"}, "needs a far or a near tile"),
        ({"layout": "start 0 0"}, "should read like"),
        ({"layout": "start 1 4 nw, far 2 1, far 2 2, near 0 0, near 3 -2, near -3 2, near -2 -1"}, "overlap"),
        ({"layout": "start 1 4 nw, far 2 1, far -1 3, near 0 0, near 3 -2, near -3 2, near 20 20"}, "join up"),
        ({"factions": "castle, dungeon"}, "more than the 1"),
        ({"factions": "castel"}, "Did you mean 'castle'"),
    ],
)
def test_bad_rules_are_named(rules, complaint):
    with pytest.raises(ValueError, match=complaint):
        meeplegym.load_game(ISLAND, **rules)
