"""Figures, cards, treasures and terrain from a pack."""

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.render.shapes import Text
from tests.envs.games.mage_knight.conquests import Conquest, die, held_chest, hero, total, troop

OGRE = {"faction": "orc raiders", "points": 4, "clicks": "9/12/17/5 6/9/15/3", "abilities": "toughness 1"}
KNIGHT = {"faction": "Heroes", "points": 80, "clicks": "9/14/18/5 9/13/18/5 9/13/17/4 9/12/17/4 9/12/16/4 6/8/14/2"}
ORC_TOWN = [{"hex": "h8", "faction": "Orc Raiders"}]


def load(**content):
    return meeplegym.load_game("HeroCaptains", content=content)


def with_content(content, **given):
    return Conquest(rules={"content": content}, **given)


def recruits(at):
    return {action.figure: action.id for action in at.game.view(at.state).legal if action.kind == "recruit"}


def first_captain(game):
    state = game.initial(0)
    return game.step(state, game.view(state).legal[0])


def test_a_new_troop_is_hired_and_fights_by_its_dial():
    armies = {"W1": hero("lord_oren", "h8"), "X1": troop("liege_knight", "j8", "west")}
    at = with_content({"figures": {"Cave Ogre": OGRE}}, towns=ORC_TOWN, gold=[4], **armies)
    assert at.do("hire at h8").legal == {"recruit Cave Ogre"}
    at.do("recruit Cave Ogre", "place east").next_turn().next_turn().do("pick W2")
    assert (at["W2"].name, at["W2"].abilities, at.needs("attack X1")) == ("Cave Ogre", ["toughness"], 17 - 12)
    assert at.do("attack X1", total(5))["X1"].wounds == 5
    assert "Cave Ogre | Orc Raiders | 4 | 0 | 9/12/17/5" in at.game.rules_text()


def test_a_new_hero_has_the_prices_given_for_his_levels():
    content = {"figures": {"Sir Kay": KNIGHT | {"lower_levels": "11 22 33 44"}}}
    game = load(**content)
    data = game.view(game.step(first_captain(game), "recruit Sir Kay")).data
    assert (data.players[data.turn].gold, data.warriors[0].attack, data.warriors[0].life) == (60 - 11, 12, 2)
    at = with_content(content, W1=troop("imp", "h8"), X1=hero("sir_kay", level=3, captor="W1"), phase="draw")
    assert at.draw("sold_into_slavery").do("sell X1").gold[0] == 33


def fullest_roster():
    """33 heroes, and 16 troops in each of two factions."""
    figures = {f"Knight {number}": KNIGHT for number in range(33 - 8)}
    for faction in ("Orc Raiders", "Mage Spawn"):
        figures |= {f"{faction} {number}": OGRE | {"faction": faction} for number in range(16 - 4)}
    return figures


def test_at_the_limit_every_figure_has_an_action_and_built_in_ones_keep_theirs():
    figures = fullest_roster() | {"Utem Crossbowman": {"remove": True}}
    game = load(figures=figures)
    assert len({action.figure for action in game.view(first_captain(game)).legal}) == 33
    given = {"W1": hero("lord_oren", "h8"), "towns": ORC_TOWN, "gold": [99], "card": "mage_spawn_alliance"}
    usual, full = (recruits(with_content(one, **given).do("hire at h8")) for one in ({}, {"figures": figures}))
    assert (len(usual), len(full)) == (8, 32) and usual.items() <= full.items()


@pytest.mark.parametrize("agent", ["heuristic", "ppo"])
def test_agents_play_with_dozens_of_new_figures(agent):
    result = meeplegym.evaluate(load(figures=fullest_roster()), agent, episodes=6, split="validation")
    assert result.truncated == 0 and result.stats.hires.mean > 0


def test_the_heuristic_takes_a_new_hero_who_is_the_best():
    game = load(figures={"Sir Kay": KNIGHT | {"clicks": " ".join(["9/14/18/5"] * 11)}})
    view = game.view(first_captain(game))
    assert meeplegym.make_agent("heuristic", game).act(view).name == "recruit Sir Kay"


@pytest.mark.parametrize(
    ("effect", "then", "read", "expected"),
    [
        ("tribute", [], lambda at: at.gold[0], 10 + 7),
        ("bandits", [], lambda at: at.gold[0], 10 - 7),
        ("harvest", [], lambda at: at.gold[0], 10 + 7 * 2),
        ("death_of_an_aunt", [die(7)], lambda at: at.gold[0], 10 + 7),
        ("day_trading", ["trade"], lambda at: at.gold[0], 10 + 7),
        ("level_up", ["level up W2"], lambda at: (at.gold[0], at["W2"].level), (10 - 7, 2)),
        ("rally", [], lambda at: at.data.actions, 2 + 7),
        ("war_cry", [], lambda at: at["W2"].attack, 9 + 7),
        ("dry_roads", [], lambda at: at["W2"].speed, (8 + 7) // 3),
        ("field_surgeon", ["field surgeon W1"], lambda at: at["W1"].wounds, 8 - 7),
    ],
)
def test_a_new_card_has_its_effect_with_its_own_amount(effect, then, read, expected):
    armies = {"W1": troop("steam_golem", "h8", wounds=8), "W2": hero("lord_oren", "k8")}
    content = {"cards": {"Windfall": {"copies": 1, "effect": effect, "amount": 7}}}
    at = with_content(content, phase="draw", towns=["h8", "k8"], gold=[10], **armies)
    at.do(None, at.game.loaded.game.names("card").index("windfall"), *then)
    assert read(at) == expected and "Card drawn: Windfall: " in at.game.view(at.state).text


def test_a_new_treasure_is_found_in_a_chest():
    others = {f"treasures.{name}.copies": 0 for name in ("Trap", "Boots", "Blade", "Shield", "Potion", "Gems")}
    others |= {f"treasures.{name}.remove": True for name in ("Rune Sword", "Scale Mail", "Relic")}
    content = {"treasures": {"Crown": {"value": 4000, "defense": 9}}} | others
    chests = [{"lid": "closed", "hex": "j8", "facing": "west"}]
    at = with_content(content, W1=troop("zombie", "h8"), towns=["i8"], chests=chests).do("pick W1")
    [(_, at.state)] = at.game.outcomes(at.state, "step east")
    assert at["W1"].defense == 12 + 9
    assert at.do("face east", "cash chest 1").gold[0] == 40


def test_the_terrain_is_drawn_by_its_weights():
    none = {kind: {"weight": 0} for kind in ("hindering", "shallow_water", "deep_water", "blocking")}
    game = load(terrain=none)
    assert set(game.view(game.initial(0)).data.terrain.values()) == {"elevated"}


def test_the_greatest_figures_fit_the_state_and_the_observation():
    content = {
        "figures": {"Titan": OGRE | {"points": 99, "clicks": "18/20/25/9"}},
        "treasures": {"Crown": {"value": 9900, "speed": 9, "attack": 9, "defense": 9}},
        "cards.Dry Roads.amount": 20,
    }
    at = with_content(content, W1=troop("titan", "h8"), chests=[held_chest("W1", 9900)] * 4, card="dry_roads")
    at.do("pick W1", "step east")
    assert at.data.pending.steps == 25 - 1, "18 + 4 * 9 + 20 inches"
    assert np.abs(at.game.view(at.game.from_json(at.game.to_json(at.state))).obs).max() == 1


def test_a_long_or_odd_name_stays_text():
    name = "<b>{hex}</b> & the Longest-Named Knight of All the Realm"
    game = load(figures={name: KNIGHT})
    state = game.step(first_captain(game), f"recruit {name}")
    view = game.view(game.from_json(game.to_json(state)))
    assert name in view.text
    texts = [shape for shape in view.picture.shapes if isinstance(shape, Text)]
    [label], [level] = ([text for text in texts if words in text.text] for words in ("<b>{hex}</b>", "L1"))
    assert label.x + label.width <= level.x + 1 < 830, "the dial's column starts there"


def removed(*names):
    return {name: {"remove": True} for name in names}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ({"figures": fullest_roster() | {"Squire": KNIGHT}}, "Heroes has 34 figures.*room for 33: remove 1"),
        ({"figures": fullest_roster() | {"Runt": OGRE}}, "Orc Raiders has 17 figures.*room for 16: remove 1"),
        ({"figures": removed("Zombie", "Nightstalker", "Seething Knight")}, "Necropolis Sect needs at least one"),
        ({"figures": removed("Leech Medic", "Black Powder Boomer")}, "Steam Golem.*costs 61.*only 36"),
        ({"figures.Lord Oren.points": 99}, "Lord Oren.*costs 37 at level 1"),
        ({"figures.Imp.faction": "Mage Spwan"}, "'faction'.*Did you mean 'Mage Spawn'"),
        ({"figures.Imp.abilities": "Fligth 1"}, "'abilities'.*Did you mean 'Flight'"),
        ({"figures.Imp.abilities": "Flight"}, "not an ability and its clicks"),
        ({"figures.Imp.abilities": "Flight 1-3"}, "the last click is 2"),
        ({"figures.Imp.clicks": "8/6/14 4/0/10/0"}, "'8/6/14' is not speed/attack/defense/damage"),
        ({"figures.Imp.clicks": "8/6/26/1 4/0/10/0"}, "defense in 8/6/26/1 can be at most 25"),
        ({"figures.Imp.faction": "Heroes"}, "a hero has 5 to 11 clicks, not 2"),
        ({"figures.Imp.lower_levels": "1 2 3 4"}, "only a hero has levels"),
        ({"figures.Zenephret.lower_levels": "1 2 3"}, "not four numbers"),
        ({"figures": {"None": OGRE}}, "cannot be a name"),
        ({"cards.Tribute.effect": "tribut"}, "Did you mean 'tribute'"),
        ({"cards.Death of an Aunt.amount": 0}, "needs an amount"),
        ({"cards.Fortify.amount": 2}, "has no amount"),
        ({"treasures.Boots.value": 875}, "Boots is worth 875 too"),
        ({"treasures.Trap.attack": 1}, "the trap, which has no bonus"),
    ],
)
def test_a_mistake_is_named(content, complaint):
    with pytest.raises(ValueError, match=complaint):
        load(**content)


@pytest.mark.parametrize(
    ("table", "column", "kept", "complaint"),
    [
        ("cards", "copies", "Level Up", "the deck needs a card"),
        ("treasures", "copies", None, "a chest needs something to hold"),
        ("terrain", "weight", None, "one kind needs a weight"),
    ],
)
def test_there_must_be_something_to_draw(table, column, kept, complaint):
    with pytest.raises(ValueError, match=complaint):
        load(**{table: {key: {column: 0} for key in load().rules.content.rows[table] if key != kept}})


def test_the_releases_content_is_a_pack():
    at = Conquest(rules={"content": "revision_1"}, W1=troop("imp", "h8"), chests=[{"lid": "closed", "hex": "h7"}])
    copies = [at.data.deck[card] for card in ("fortify", "rally", "second_wind", "bandits", "quiet_day")]
    assert (copies, sum(at.data.deck.values())) == ([4, 5, 3, 3, 4], 52)
    assert [odds for odds, _ in at.game.outcomes(at.do("pick W1").state, "step north-east")] == [1 / 6] * 6
