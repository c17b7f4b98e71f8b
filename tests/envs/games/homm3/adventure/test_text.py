"""The text, the log and the picture are enough to play from. Figures come from the cards and the data files."""

import re

import pytest

import meeplegym
from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS
from meeplegym.envs.games.homm3.tables.units import card_rows
from meeplegym.envs.render.shapes import Text
from tests.envs.games.homm3.adventure.adventures import BREAKOUT, COMPACT, ISLAND, SWAMPLAND, Adventure, before, means
from tests.envs.games.homm3.adventure.test_position import RELEASED, as_released
from tests.support import position

VISIT, RICH = "step A.ne", {"resources": means(99, 40, 20)}


def view(game):
    return game.game.view(game.state)


def details(game):
    return {action.name: action.arguments.get("detail") for action in view(game).legal}


def test_a_purchase_gives_its_price_and_its_effect():
    told = details(Adventure(you=RICH | {"buildings": {"bronze_dwelling": True, "citadel": True}}))
    assert told["build city_hall"] == "10 gold, 4 materials: with each income, choose (+5 gold / +1 movement)"
    assert told["build silver_dwelling"] == "8 gold, 6 materials, 3 valuables: lets you recruit Crusaders and Zealots"
    assert told["recruit Pack Griffins"].startswith("6 gold: bronze flying, attack 3, defense 0, HP 4, initiative 9")


def test_what_cannot_be_bought_yet_is_listed_with_its_price():
    assert "  build citadel | 8 gold, 5 materials, 1 valuable: lets you reinforce" in view(Adventure()).text


@pytest.mark.parametrize(
    ("location", "marks", "told"),
    [
        (
            "gold_mine",
            {"guard": 3},
            "gold mine: fight guards III (1 bronze and 1 silver) for 2 experience, then +5 gold",
        ),
        ("windmill", {}, "windmill: +1 valuable"),
        ("windmill", {"used": True}, "windmill: nothing happens"),
        ("water_wheel", {}, "water wheel: paragraph 1 of the story"),
        ("bank", {"bank": "crypt"}, "crypt: fight its four guards to the end, then +8 gold, +1 Empowered token"),
    ],
)
def test_a_step_says_what_it_leads_to(location, marks, told):
    game = before(location, marks=marks)
    assert details(game)[VISIT].startswith(f"1 movement, north-east to {told}")
    assert not game.written.get("story", {}).get("keywords")


def test_a_story_choice_gives_its_cost_and_its_effect():
    assert details(before("water_wheel").do(VISIT)) == {
        "help": "-2 materials, Search (3) the Artifacts, -1 movement",
        "walk on": "-1 morale",
    }


def test_a_choice_that_leads_to_another_names_a_paragraph_that_the_rules_spell_out():
    game = before("trading_post").do(VISIT)
    assert details(game)["play dice"] == "go on to paragraph 12"
    assert "Story met so far: the first Trading Post." in view(game).text
    rules = game.game.rules_text()
    assert "play dice (only with 3 gold): go on to paragraph 12" in rules
    assert re.search(r"- Paragraph 12: .*if either shows -1, \+5 gold; else -3 gold", rules)
    assert 'warn her (not with "Pact")' in rules


@pytest.mark.parametrize("name", [ISLAND, BREAKOUT, SWAMPLAND])
def test_the_rules_give_the_text_of_every_card_and_the_figures_of_every_neutral(name):
    game = meeplegym.load_game(name)
    rules, pack = game.rules_text(), game.rules.content
    assert [card for card in pack[HERO_CARDS] if f"\n- {card} (" not in rules] == []
    neutrals = [row for row in card_rows(pack).values() if row.side == "neutral"]
    told = [f"{row.name} {row.attack}/{row.defense}/{row.hp}/{row.initiative} ({row.type}" for row in neutrals]
    assert told and [one for one in told if one not in rules] == []


def test_only_the_island_says_that_a_trading_post_works_once():
    again = [name for name in (ISLAND, SWAMPLAND) if "so does a Trading Post" in meeplegym.load_game(name).rules_text()]
    assert again == [SWAMPLAND]


def test_a_card_to_keep_shows_its_text():
    decks = {"artifacts": {"cards": ["Endless Sack of Gold", "Speculum"], "discards": ["Angel Wings"]}}
    told = details(before("artifact", decks=decks).do(VISIT, "search the deck"))
    assert "reveal a tile" in told["keep Speculum"] and "8 gold" in told["keep Endless Sack of Gold"]


@pytest.mark.parametrize("turn", [0, 2, 3, 4, 5])  # the other would shut the only way in
def test_a_rotation_says_where_each_field_will_lie(turn):
    turning = {"tiles": {"C": {"face": "F5"}}, "agenda": [{"do": "rotate", "tile": "C"}]}
    game = Adventure(SWAMPLAND, rules=COMPACT, you={"field": "A.ne"}, **turning)
    told = details(game)[f"turn {turn}"].split(", ")
    steps = game.act(f"turn {turn}").legal
    for spot, phrase in zip(("e", "se", "sw", "w", "nw", "ne"), told, strict=True):
        field = game[f"C.{spot}"]
        assert phrase.startswith(f"{spot} {field.location.replace('_', ' ')}")
        assert field.location == "blocked" or ("next to you" in phrase) == (f"step C.{spot}" in steps)


def test_the_rules_text_follows_the_parameters():
    easy, hard = (
        meeplegym.load_game(ISLAND, **rules).rules_text() for rules in ({}, {"difficulty": "hard", "combat": "play"})
    )
    assert "I is 1 bronze;" in easy and "I is 2 bronze;" in hard
    assert re.search(r"Imp Cache: .*; \+4 gold\.", easy) and re.search(r"Imp Cache: .*; \+6 gold\.", hard)
    assert "A fixed policy" in easy and "A fixed policy" not in hard


@pytest.mark.parametrize(
    ("state", "moves", "told"),
    [
        ({}, ["build city_hall"], ["Seat 0 pays 10 gold, 4 materials."]),
        (
            {"fields": {"A.ne": {"location": "gold_mine"}}},
            [VISIT],
            ["Seat 0 raises its gold income.", "Seat 0 gains 5 gold."],
        ),
        (
            {"fields": {"A.ne": {"location": "gold_mine", "owner": "seat_1"}}},
            [VISIT],
            ["Seat 1 loses a step of its gold income."],
        ),
        (
            {"fields": {"A.ne": {"location": "treasure", "guard": 1}}, "neutrals": [{"cards": ["neutral_boars"]}]},
            [VISIT],
            ["Neutral Boars is drawn."],
        ),
        ({"round": 3, "turn": 1}, ["end_turn"], ["The edges are flooded in this round.", "Seat 0's turn begins."]),
        ({"round": 14, "turn": 1}, ["end_turn"], ["The game is over: draw."]),
    ],
)
def test_the_log_tells_of_each_public_change(state, moves, told):
    env = meeplegym.make_aec(SWAMPLAND)
    env.reset(seed=0, options={"position": position(SWAMPLAND, state)})
    mover = env.agent_selection
    for move in moves:
        env.step(env.unwrapped.view().action_id(move))
    assert set(told) <= {event.text for event in env.unwrapped.view(mover).events}


def busy_views():
    longest = ["Town Portal", "Chain Lightning", "Diplomacy", "Angel Wings", "Wisdom", "Necromancy", "Crag Hack VI"]
    yield view(Adventure(you=RICH, hero={"hand": longest}))
    crowd = meeplegym.load_game(BREAKOUT, players=4)
    yield crowd.view(crowd.initial(0))
    for stored in RELEASED:
        document = stored["position"]
        game = as_released(document)
        yield game.view(game.advance(game.from_json(document), 0))


def test_no_text_in_a_picture_is_small_or_cut_off():
    for seen in busy_views():
        picture = seen.picture
        assert (picture.width, picture.height) == (1008, 688)  # which a window of 1366 by 768 shows unshrunk
        for text in (shape for shape in picture.shapes if isinstance(shape, Text)):
            is_icon = not any(letter.isalnum() for letter in text.text)
            assert (text.size >= 10 or is_icon) and "…" not in text.text and text.y < picture.height, text


def test_each_rotation_has_a_picture_to_click():
    game = Adventure(tiles={"C": {"face": "F5"}}, agenda=[{"do": "rotate", "tile": "C"}])
    picture = view(game).picture
    assert {action.id for action in view(game).legal} <= {id for spot in picture.spots for id in spot.actions}
    assert sum(isinstance(shape, Text) and shape.text == "gold" for shape in picture.shapes) == 1 + 6
