"""Units, heroes, cards and banks from a pack."""

import os

import numpy as np
import pytest

import meeplegym
from meeplegym.conformance.soak import soak
from meeplegym.envs.games.homm3.bank.tables import CONTENT
from meeplegym.envs.games.homm3.heroes.tables import effects
from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS, HeroCardRow
from meeplegym.envs.games.homm3.tables import abilities
from meeplegym.envs.games.homm3.tables.units import UNIT_CARDS
from tests.envs.games.homm3.fights import MINUS, PLUS, ZERO, Fight, unit

PACKS = int(os.environ.get("MEEPLEGYM_PACKS", "2"))
FIGURES = {"type": "ground", "attack": 3, "defense": 1, "hp": 4, "initiative": 5}
GONE = {"remove": True}


def recruit(creature, **cells):
    common = FIGURES | {"creature": creature, "name": creature.title(), "group": "Castle", "tier": "silver", "gold": 5}
    return {f"{creature}_{side}": common | {"side": side} | cells for side in ("few", "pack")}


def den(creature="wolves", copies=4, **cells):
    guard = {"creature": creature, "name": "Wolves", "side": "bank", "group": "Wolf Den", "tier": "none"}
    bank = {"pile": "far", "budget": 30, "reward": {"Gold": 9}} | cells
    return {"units": {"den_guards": FIGURES | guard | {"copies": copies}}, "banks": {"wolf_den": bank}}


def holding(*cards):
    return [{"hand": list(cards), "expert_uses": 1}]


def test_a_new_castle_unit_is_drawn_into_castle_armies_and_flips_to_its_few():
    content = {"units": recruit("monks")}
    game = meeplegym.load_game("NavalCombat", content=content)
    armies = [{one.card for one in view.data.allies} for view in game.view(game.initial(0, count=60))]
    with_monks = [army for army in armies if army & {"monks_few", "monks_pack"}]
    assert {card.split("_")[0] for army in with_monks for card in army} == {"monks", "castle"}
    monks = {"card": "pack:monks", "space": "r2c0"}
    fight = Fight([unit("few:cyclopes", "r0c0")], [monks], rules={"content": content})
    assert (fight["D1"].name, fight["D1"].worth) == ("Pack Monks", 10)
    assert (fight.do("attack D1", ZERO)["D1"].name, fight["D1"].hp) == ("Few Monks", 4)  # Attack 5 less Defense 1


def test_a_new_neutral_fights_with_its_abilities_and_its_odd_name_stays_text():
    name = "<b>{0} & Wéirdly Long Lake Serpents"
    row = FIGURES | {"creature": "Lake Serpents", "name": name, "side": "neutral", "tier": "azure"}
    content = {"units": {"serpents": row | {"abilities": " Pierce:2, IGNORE-retaliation"}}}
    serpents = {"card": "neutral:lake_serpents", "space": "r1c0"}
    fight = Fight([serpents], [unit("few:crusaders", "r2c0")], rules={"content": content}).do("attack D1", ZERO)
    assert (fight["D1"].hp, fight["A1"].hp) == (1, 4)
    assert f"A1 Neutral {name} (ground" in fight.game.view(fight.state, 0).text


def test_a_new_bank_is_drawn_and_pays_and_no_built_in_bank_changes_its_place_in_the_observation():
    content = den()
    content["banks"]["imp_cache"] = GONE
    game = meeplegym.load_game("CreatureBank", content=content)
    start = game.observation_layout["raid"].start
    places = {
        view.data.bank: view.obs[start : start + 12].nonzero()[0].tolist()
        for view in game.view(game.initial(0, count=99))
    }
    assert (len(places), places["wolf_den"], places["crypt"]) == (12, [], [1])
    rules = {"content": content, "bank": "Wolf Den", "army": "pack:archangels, pack:behemoths"}
    rows = meeplegym.evaluate("CreatureBank", "heuristic", episodes=5, rules=rules).rows
    assert {row["stats.loot_gold"] for row in rows} == {9}


def test_two_extras_of_one_item_have_different_names_and_a_forfeit_costs_the_worst_loot():
    content = den(reward={"gold": -3}, per_stack={"gold": 1}, per_stack_or={"gold": -2, "valuables": 1})
    rules = {"content": content, "bank": "wolf_den", "army": "few:cyclopes"}
    wolves = {"card": "wolves", "space": "r4c0"}
    fight = Fight([unit("few:cyclopes", "r1c1")], [wolves], game="CreatureBank", rules=rules).do("attack D1", ZERO)
    assert fight.legal == {"take first", "take second"}
    assert fight.game.loaded.game.worst_payoff("loot") == -13 - 3 - 2 * 2


def test_a_creature_of_two_banks_is_named_by_its_id_unless_they_fight_alike():
    content = den("griffins")
    with pytest.raises(ValueError, match="stacked:bank_griffin_conservatory_griffins or stacked:den_guards"):
        meeplegym.load_game("CreatureBank", content=content, army="stacked:griffins")
    game = meeplegym.load_game("CreatureBank", content=content, army="den_guards, bank:wraiths")
    assert game.rules.army == "bank:den_guards, bank:wraiths"
    assert game.view(game.initial(0)).data.allies[0].card == "den_guards"


def test_a_faction_that_the_budget_cannot_buy_from_is_not_drawn():
    game = meeplegym.load_game("NavalCombat", budget=2, content={"units": {"castle_halberdiers_few": {"gold": 3}}})
    factions = {view.data.allies[0].card.split("_")[0] for view in game.view(game.initial(0, count=60))}
    assert factions == {"dungeon", "necropolis", "stronghold", "rampart"}


def test_a_new_card_is_dealt_from_a_heros_deck():
    spell = {"kind": "spell", "effect": "damage:4"}
    content = {"hero_cards": {"Implosion": spell}, "heroes": {"Catherine": {"cards": "implosion; Haste"}}}
    game = meeplegym.load_game("CreatureBank", content=content, hero="catherine")
    hero = game.view(game.initial(0)).data.hero
    assert {"Implosion", "Haste"} <= {*hero.unseen, *(card.name for card in hero.hand)}
    units = [unit("few:griffins", "r0c0")], [unit("neutral:trolls", "r4c0")]
    fight = Fight(*units, rules={"content": content}, heroes=holding("Implosion"))
    assert fight.do("play Implosion").do("aim D1")["D1"].hp == 7 - 4


def test_a_new_heros_specialty_doubles_for_a_new_creature():
    cards = {f"Adela {one}": {"kind": "specialty", "effect": "attack:1;double:monks"} for one in ("I", "IV", "VI")}
    hero = {"faction": "castle", "attack": 1, "defense": 0, "power": 2, "knowledge": 2, "ability": "wisdom"}
    rules = {"content": {"units": recruit("monks"), "hero_cards": cards, "heroes": {"Adela": hero}}, "hero": "adela"}
    monks, foe = {"card": "few:monks", "space": "r1c0"}, unit("few:unicorns", "r2c0", retaliated=True)
    fight = Fight([monks], [foe], rules=rules, heroes=holding("Adela I"))
    assert fight.do("attack D1").do("play Adela I").do("pass", MINUS)["D1"].hp == 8 - (3 + 2 - 1 - 1)


def test_the_last_card_that_there_is_room_for_plays():
    room = HERO_CARDS.most - len(CONTENT.built_in[HERO_CARDS]), UNIT_CARDS.most - len(CONTENT.built_in[UNIT_CARDS])
    cards = {f"Charm {n}": {"kind": "artifact", "effect": "attack:2"} for n in range(room[0])}
    neutral = FIGURES | {"name": "Beasts", "side": "neutral", "tier": "gold"}
    units = {f"beast_{n}": neutral | {"creature": f"beast_{n}"} for n in range(room[1])}
    rules, charm = {"content": {"hero_cards": cards, "units": units}}, list(cards)[-1]
    beasts, foe = {"card": list(units)[-1], "space": "r1c0"}, unit("few:unicorns", "r2c0", retaliated=True)
    fight = Fight([beasts], [foe], rules=rules, heroes=holding(charm))
    assert min(room) > 100 and np.abs(fight.game.observe(fight.state, 0)).max() <= 1
    assert fight.do("attack D1").do(f"play {charm}").do("pass", PLUS)["D1"].hp == 8 - (3 + 2 + 1 - 1)


def card(**cells):
    return {"hero_cards": {"Odd": {"kind": "artifact"} | cells}}


def able(text):
    return {"units": {"neutral_boars": {"abilities": text}}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"units": {"castle_griffins_pack": GONE}}, "it has no pack row with the creature 'griffins'"),
        ({"units": recruit("monks", group="casle")}, "Did you mean 'castle'"),
        ({"units": recruit("griffins")}, "'castle_griffins_few' is few:griffins already"),
        ({"units": recruit("a, b")}, "cannot be listed"),
        ({"units": {"castle_griffins_pack": {"group": "rampart"}}}, "has 'castle', and they must agree"),
        ({"units": {"neutral_boars": {"tier": "none"}}}, "bronze or silver or gold or azure"),
        ({"units": {k: v for n in range(26) for k, v in recruit(f"m{n}").items()}}, "33 units, and the limit is 32"),
        (able("pierc:1"), "Did you mean 'pierce'"),
        (able("lightning:1"), "as lightning:faces:amount"),
        (able("pierce:all"), "from 1 to 9, not 'all'"),
        (able("always_reroll:-1|0|1"), "at most 2"),
        (able("always_reroll:1;may_reroll:-1|0"), "for ever"),
        (able("map_income:gems:1"), "unknown resource 'gems'"),
        (den(copies=3), "it has 3 guards, and needs one for each of the 4 corners"),
        (den(reward={"gld": 1}), "Did you mean 'gold'"),
        (den(per_stack_or={"gold": 1}), "both it and per_stack"),
        ({"units": {"bank_crypt_zombies": {"group": "cript"}}}, "Did you mean 'crypt'"),
        ({"units": {key: {"gold": 6} for key in CONTENT.built_in[UNIT_CARDS]}}, "the cheapest unit costs 6"),
        (card(effect="damage:1;attack:1"), "different moments"),
        (card(effect="keep_self;attack:1"), "keep_self needs pay"),
        (card(effect="archery:3"), "from 1 to 2"),
        (card(effect="attack:1;double:dragns"), "creature to double for: 'dragns'"),
        (card(effect="attack:1", kind="ability"), "needs a row 'Empowered Odd'"),
        (card(effect="power:1;spell_limit:1", other_effect="recall_spell:2;spell_limit:1"), "take itself back"),
        (card(effect="damage:1", kind="spell", stronger_power=1, stronger_effect="heal:1"), "at the same moment"),
        (card(effect="damage:1", kind="spell", stronger_effect="damage:2"), "go together"),
        ({"hero_cards": {"Magic Arrow": GONE}}, "not removed"),
        ({"hero_cards": {"Mutare IV": GONE}}, "needs a row 'Mutare IV'"),
        ({"heroes": {"Mutare": {"cards": "Hste"}}}, "Did you mean 'Haste'"),
    ],
)
def test_a_pack_that_could_not_play_is_refused_with_its_cause(content, message):
    with pytest.raises(ValueError) as caught:
        meeplegym.load_game("CreatureBank", content=content)
    assert message in str(caught.value)


def filled_in(usage, rng):
    """A keyword of the guide, with parameters that may be out of range."""
    words = {
        "faces": lambda: "|".join(rng.choice(["-1", "0", "1"], rng.integers(1, 4))),
        "TIER": lambda: rng.choice(effects.TIERS),
        "CREATURE": lambda: rng.choice(["s", "dragons"]),
    }
    keyword, *parameters = usage.split(":")
    return ":".join([keyword, *(words.get(one, lambda: str(rng.choice([-9, 1, 2, 3, 9])))() for one in parameters)])


def first_accepted(make):
    while True:
        try:
            return make()
        except ValueError:
            continue


def wild_content(rng):
    """Abilities and effects in any company that is allowed, where the shared random packs only nudge ours."""

    def some(glossary, most):
        return ";".join(filled_in(usage, rng) for usage in rng.choice(list(glossary), rng.integers(1, most + 1)))

    def wild_card(kind):
        first, second = some(effects.GLOSSARY, 3), some(effects.GLOSSARY, 3)
        more = {"stronger_power": 1, "stronger_effect": f"{first};{some(effects.GLOSSARY, 1)}"}
        row = HeroCardRow(
            card="Wild", kind=kind, effect=first, **(more if kind == "spell" else {"other_effect": second})
        )
        return row.model_dump(exclude={"card"})

    def wild_unit():
        figures = {name: int(rng.choice([1, 3, 6, 20])) for name in ("attack", "hp", "initiative")}
        written = first_accepted(lambda: abilities.spelled_abilities(some(abilities.GLOSSARY, 6)))
        return figures | {"type": str(rng.choice(["ground", "flying", "ranged"])), "abilities": written}

    cards = {f"Wild {n}": first_accepted(lambda n=n: wild_card(("spell", "artifact")[n % 2])) for n in range(8)}
    decks = {name: {"cards": ";".join(rng.choice(list(cards), 12))} for name in ("Catherine", "Mutare")}
    return {"units": {key: wild_unit() for key in CONTENT.built_in[UNIT_CARDS]}, "hero_cards": cards, "heroes": decks}


@pytest.mark.parametrize("seed", range(PACKS))
def test_any_abilities_and_effects_that_are_accepted_together_play(seed):
    name, hero = (("NavalCombat", "catherine, mutare"), ("CreatureBank", "catherine"))[seed % 2]
    game = meeplegym.load_game(name, content=wild_content(np.random.default_rng(seed)), hero=hero, hero_level=7)
    assert soak(game, 20_000, seed) >= 20_000
