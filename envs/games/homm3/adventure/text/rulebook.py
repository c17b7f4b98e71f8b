"""The rules of the map in force, in enough detail to play from."""

from collections import Counter
from collections.abc import Sequence

from meeplegym.envs.games.homm3.adventure.state.terms import HIGHEST_GUARD, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.games.homm3.adventure.tables.scripts import library
from meeplegym.envs.games.homm3.adventure.text import effects
from meeplegym.envs.games.homm3.adventure.text.questions import LEVEL_NUMERALS, script_title
from meeplegym.envs.games.homm3.adventure.text.story import story_text
from meeplegym.envs.games.homm3.bank.tables import bank_rows, guard_cards
from meeplegym.envs.games.homm3.bank.text import bank_title
from meeplegym.envs.games.homm3.combat.state import TOWER_ATTACK, TOWER_DEFENSE, TOWER_HP, TOWER_INITIATIVE
from meeplegym.envs.games.homm3.heroes.tables.cards import EXPERT_USES, HAND_LIMITS
from meeplegym.envs.games.homm3.tables.cells import FACTIONS
from meeplegym.envs.games.homm3.tables.units import Tier, card_rows
from meeplegym.envs.kit import Pack, pack_of, spoken

_MAP = """The map is tiles of seven hexagonal fields. Tiles are lettered, and a field is named like B.ne: tile B, and \
its place there, which is c (the centre), e, se, sw, w, nw or ne. The text gives the q,r of each tile's centre. From \
any field, the neighbour to the east (e) is at q+1; se at r+1; sw at q-1, r+1; w at q-1; nw at r-1; and ne at q+1, \
r-1. Each player has a hero, who begins in the town of a start tile, and a faction, which sets its units, prices and \
first cards. A round is a turn for each player. Far tiles lie by the start tiles and are mild; Near tiles are richer \
and better guarded.

Your turn may end unasked when nothing else is left to do. You have 3 movement a round, and lose what you do not \
spend. One buys a "step" to a neighbouring field, one more round against a field's guards, a second "visit" to a \
Trading Post underfoot that is not used, or the chance to "discover" an adjacent hidden tile, through any of its \
fields alike; a tile's printed code is only its name. It is shown "unturned", and you then "turn" it: each sixth \
moves its ring one place clockwise, from e to se and so on. Nobody enters a blocked field, or crosses between two \
tiles where either field is "sealed". A hero that ends its turn on a field that it may only cross goes back to the \
last on which it could stop. A "flying" hero may cross any field, and enters only the one where it lands, with \
"visit". One that "strolls" may take a free step as its turn ends.

Entering a field means beating its guards, if any, and then visiting it. Guards of a level below yours give way at \
once, in a quick combat that gives no experience. Others are neutral units drawn at random, and fight one round for \
free; if you stop paying you retreat to the field that you came from, and meet new guards next time. A win gives 1 \
experience, or 2 if their level is above yours. A Creature Bank takes the place of its tile's blocked field, fights to \
the end, gives no experience, and pays its reward once. In a fight, losses last and damage heals. If you lose all your \
units, you go to one of your homes (your town and settlements) with three new bronze Few."""
_TOWN = """The resources are gold, materials and valuables; the (+n) after each is its income, which is paid in \
rounds 3, 5, 7 and so on. Each mine or settlement raises it by a step (5 gold, 2 materials or 1 valuable) for the \
seat that holds it (a settlement "yields" the resource that was chosen), up to 7 steps for each resource. Once a \
round each, wherever your hero is, you may "build" one building, "recruit" units (as many as you like, all in a row), \
and "study" at your Mage Guild, which is a Spell purchase; you are then marked built, recruited or studied. The \
dwellings come in the order bronze, silver, gold, and each lets you recruit the Few of its tier. With the Citadel you \
may also reinforce a Few, by recruiting its Pack. Each faction's City Hall, or hall, gives something with each \
income. You own each of your faction's seven units once at most, and up to five others. Five units fight: any more \
are "benched" for that fight. A Stacked unit gets a random Stack token in a fight."""
_CARDS = """Each turn opens with discarding what you like and drawing up to your hand limit. You may play cards at any \
point of your turn, and cards that you gain go to your hand. A quiet field is one where nothing would happen to you. \
The Abilities, Spells and Artifacts are three shared decks. To Search (n) one, take the top card of its discards, or \
else see n cards, keep one and discard the rest, the rejects. Empty discards get a card from their deck. To Remove a \
card is to lose it for good. An Empowered token turns an Ability, as you gain it, into its Empowered version, which \
needs no expert use. On the map, +1 morale can be spent on a card, an exchange of cards or a reroll. A loss of morale \
at -1 sets it to 0, and discards your hand as your turn ends."""

_FIGHTS = """In a fight, the hero who enters is the attacker, and deploys on r0 and r1; the defender then takes r3 \
and r4. At a Creature Bank the attacker deploys on r1 to r3 of columns c1 and c2 (with r2c0 and r2c3 for any that are \
missing), and the guards go to the corners at random. Guards never defend."""

_GUARDS = """They follow fixed rules. A guard attacks a unit that it can reach, or else advances. Of several, a \
ranged guard, which never moves, prefers ranged units. Then a guard with a tier prefers its own tier, then each lower \
one, then each higher one, and last bank units. Then it takes the nearest, and "offer" settles a tie."""

_AUTO = """A fixed policy fights your battles with your five units of most worth, a Stacked one counting double, and \
plays your cards in them. You only decide whether to pay for another round."""

_SIEGE = f"""A player who is attacked may first build, recruit and study, where it has not yet done so in this round. \
If it defends the town that it began with and has the Citadel, it then puts a Gate ("[]") and three Walls ("##") on \
row r2, once both sides have deployed. They block walking, but a defender may cross or stand on the Gate. A ground or \
flying attacker may destroy an adjacent, empty one in place of its attack. A defender on r3 or r4 behind one takes 1 \
less damage from shots from r0 and r1. The defender also has an Arrow Tower off the board, with attack \
{TOWER_ATTACK}, defense {TOWER_DEFENSE}, HP {TOWER_HP} and initiative {TOWER_INITIATIVE}. It shoots any unit, and \
only shots hurt it; those strikes have no ranged penalty, and no card is played on them. It falls with the last Wall \
or Gate, and the attacker can win without destroying it."""


def _levels() -> str:
    limits, uses = (", ".join(map(str, row[1:])) for row in (HAND_LIMITS, EXPERT_USES))
    return (
        f"A hero starts at level 1, and every 2 experience is a level. At levels 1 to 7 the hand limit is "
        f"{limits}, and the expert uses in each round are {uses}. "
        "Levels 4 and 6 give a Specialty, and the others a Search (2) of the Abilities."
    )


def _dice(tables: Tables) -> str:
    def faces(die: str) -> str:
        first = library(pack_of(tables)).numbers[die]
        numbers = range(first + 1, first + 1 + tables.scripts.scripts[first].choices)
        return "; ".join(effects.script_text(tables, number) for number in numbers)

    return f"The resource die's faces are: {faces('resource_die')}. The treasure die's are: {faces('treasure_die')}."


def _locations(tables: Tables) -> str:
    present = {field.location for face in tables.map.faces for field in face.fields}
    present |= {Location.ENEMY_TOWN} if tables.scenario == Scenario.BREAKOUT else set()
    told = {location: effects.location_text(tables, location) for location in Location if location in present}
    trades = "; ".join(choice.say for choice in library(pack_of(tables)).rows["trades"].choices)
    posts = "" if tables.scenario == Scenario.ISLAND else ", and so does a Trading Post"
    lines = [
        f"Stables work on each entry, except from other Stables{posts}. Mines, settlements and towns take a flag, and "
        "are then that seat's. A cube marks a seat's one visit. Any other location that gives something works once, "
        'and is then "used".',
        *(f"- {spoken(location.name)}: {effect}." for location, effect in told.items() if effect),
        f"The trades, as many as you like, are: {trades}. A sold card pays 1 gold. {_dice(tables)}",
        f"Before round 1 each player takes the {script_title(tables.bonus, pack_of(tables))}: "
        f"{effects.script_text(tables, tables.bonus)}. The Artifacts' discards are then shuffled back in.",
    ]
    captured = f"A settlement that is taken from the enemy: {effects.script_text(tables, tables.captured_settlement)}."
    return "\n".join(lines + [captured] * (tables.scenario == Scenario.SWAMPLAND))


def _units(cards: Sequence[int], pack: Pack) -> str:
    """Each different card once, after its number of copies."""
    told = []
    for card, copies in Counter(cards).items():
        row = card_rows(pack)[card]
        traits = "; ".join([row.type, *(ability.text for ability in row.printed)])
        told.append(f"{copies} {row.name} {row.attack}/{row.defense}/{row.hp}/{row.initiative} ({traits})")
    return ", ".join(told)


def _neutrals(tables: Tables) -> str:
    lines = [
        "Neutral units have one side, and come from a deck for each tier. Where a card draws one for each dwelling, "
        "to hire, the gold dwelling draws an azure one too. The decks, with attack/defense/HP/initiative:"
    ]
    for tier, deck in zip(Tier, tables.neutrals, strict=False):
        lines.append(f"- {tier.name.lower()}: {_units([card for card in deck.cards if card], pack_of(tables))}.")
    return "\n".join(lines)


def _factions(tables: Tables) -> str:
    lines = ["The factions and their Packs. A Few that you lack is shown with its price in the position:"]
    for name, faction in zip(FACTIONS, tables.factions, strict=True):
        packs = [tables.combat.units.cards[few].pack for few in faction.recruits if few]
        lines.append(f"- {name}: {_units([pack for pack in packs if pack], pack_of(tables))}.")
    return "\n".join(lines)


def _guards(tables: Tables) -> str:
    levels = (f"{LEVEL_NUMERALS[n]} is {effects.guards_text(tables, n)}" for n in range(1, HIGHEST_GUARD + 1))
    lines = [
        f"A field's guards by level: {'; '.join(levels)}. A Creature Bank has four guards, {tables.stacks} of them "
        "Stacked. Their attack/defense/HP/initiative, a rough guide to the worth of the army that you need, and "
        "the rewards:"
    ]
    pack, compulsory = pack_of(tables), [tables.far_bank, *list(tables.near_banks)[: tables.map.near_tiles]]
    for number, name in enumerate(bank_rows(pack)):
        if tables.scenario != Scenario.ISLAND or number in compulsory:
            bank, reward = tables.banks.banks[number], effects.script_text(tables, tables.rewards[number])
            pile = f" ({'Near' if bank.near else 'Far'})" * (tables.scenario != Scenario.ISLAND)
            guards = _units(guard_cards(name, pack), pack)
            lines.append(f"- {bank_title(name)}{pile}: {guards}; worth {bank.budget}; {reward}.")
    return "\n".join(lines)


def _siege(tables: Tables) -> str:
    lines = [_SIEGE]
    for card, row in card_rows(pack_of(tables)).items():
        if tables.terms[card].demolishes:
            lines.append(f"{row.title} {effects.demolition_text(tables, card)}, at any distance.")
    return " ".join(lines)


def map_rules(tables: Tables) -> str:
    parts = [_MAP, _guards(tables), _neutrals(tables), _locations(tables)]
    parts += [story_text(tables)] if tables.scenario == Scenario.ISLAND else []
    parts += [_TOWN, _factions(tables), f"{_CARDS} {_levels()}", *[_AUTO] * tables.auto]
    parts.append(_FIGHTS if tables.scenario == Scenario.SWAMPLAND else f"{_FIGHTS} {_GUARDS}")
    return "\n\n".join(parts + [_siege(tables)] * tables.town_defences)
