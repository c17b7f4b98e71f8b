"""What a script, a location, a building or a unit costs and does, in a short phrase."""

from collections.abc import Iterable

from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import (
    Bet,
    Building,
    Deck,
    Keyword,
    Location,
    Price,
    Resource,
    Structure,
)
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.games.homm3.adventure.tables.scripts import SCRIPTS
from meeplegym.envs.games.homm3.adventure.text.questions import script_title, unit_title
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names, card_text
from meeplegym.envs.games.homm3.tables.units import Tier, card_rows
from meeplegym.envs.kit import Pack, members, pack_of, spoken

INCOMES = ("+5 gold", "+2 materials", "+1 valuable")  # for a step up each track
_COUNTED = {Do.MORALE: "morale", Do.MOVE: "movement", Do.EXPERIENCE: "experience", Do.TOKEN: "Empowered token"}
_PLAIN_STEPS = {
    Do.REOPEN_HUT: "the old witch's hut can be visited again",
    Do.MINOR_ARTIFACT: "a random minor Artifact",
    Do.SURVEY: "reveal a tile that touches yours",
    Do.WEAKEN: "one of your silver Packs turns into a Few",
    Do.FORGET: "Remove an Ability from your hand",
    Do.SELL: "Remove a card from your hand for 1 gold",
    Do.SWAP_CARD: "Remove a card to Search (5) its deck",
}
_PLAIN_LOCATIONS = {
    Location.BLOCKED: "nobody may stop here",
    Location.EMPTY: "nothing happens",
    Location.SANCTUARY: "a hero here cannot be attacked",
    Location.TOWN: "a home",
    Location.ENEMY_TOWN: "fight its garrison, to put your cube on it",
}


def price_text(cost: Iterable[int]) -> str:
    parts = zip(Resource, cost, strict=True)
    return ", ".join(_resource_text(resource, amount) for resource, amount in parts if amount) or "free"


def _resource_text(resource: Resource, amount: int, sign: str = "") -> str:
    name = resource.name.lower()
    return f"{amount:{sign}} {name.removesuffix('s') if abs(amount) == 1 else name}"


def hand_card_text(tables: Tables, card: int) -> str:
    return card_text(card, pack_of(tables)).replace(" | ", "; or ")


def demolition_text(tables: Tables, card: int) -> str:
    structures = " or ".join(Structure(one).name.lower() for one in members(tables.terms[card].demolishes))
    return f"may spend its activation to destroy any {structures}"


def unit_text(tables: Tables, card: int) -> str:
    row, terms = card_rows(pack_of(tables))[card], tables.terms[card]
    figures = f"attack {row.attack}, defense {row.defense}, HP {row.hp}, initiative {row.initiative}"
    parts = [f"{row.tier} {row.type}, {figures}".removeprefix("none "), *(ability.text for ability in row.printed)]
    parts += [f"adds {price_text(terms.income)} to your income"] * any(terms.income)
    parts += [f"its Pack costs {terms.stables_discount} gold less at Stables"] * bool(terms.stables_discount)
    if terms.demolishes and tables.town_defences:
        parts.append(demolition_text(tables, card))
    return "; ".join(parts + ["gives a free step to a quiet field as the turn ends"] * terms.strolls)


def _step_text(tables: Tables, step: Task, within: tuple[int, ...]) -> str:
    do, deck, pack = Do(step.do), Deck(step.deck).name.capitalize(), pack_of(tables)
    if do in (Do.GOLD, Do.MATERIALS, Do.VALUABLES):
        return _resource_text(Resource(do - Do.GOLD), step.amount, "+")
    if do in _COUNTED:
        return f"{step.amount:+} {_COUNTED[do]}"
    if do == Do.RUN:
        return script_text(tables, step.script, within)
    if do == Do.BET:
        won, lost = (script_text(tables, number, within) for number in (step.if_won, step.if_lost))
        return f"roll two dice of -1, 0 or +1: if {Bet(step.bet).text}, {won}; else {lost}"
    if do == Do.ROLL:
        die = script_title(step.script, pack).removesuffix(" die")
        return f"roll a {die} die" if step.dice == 1 else f"roll two {die} dice and keep one"
    return {
        Do.DRAW: f"draw {step.amount} card{'s' * (step.amount != 1)}",
        Do.UNIT: f"gain {'Stacked ' * step.stacked}{unit_title(step.unit, pack)}",
        Do.GAIN: f"gain {card_names(pack)[step.card]}",
        Do.SETTLE: f"{INCOMES[step.resource]} income",
        Do.NOTE: f'note down "{Keyword(step.keyword).name.capitalize()}"',
        Do.DELIVER: f"give up the job's Artifact for {step.amount} gold, and shuffle all your cards",
        Do.LOOK: f"see the top {f'{step.cards} cards' if step.cards > 1 else 'card'} of the {deck}",
        Do.KEEP_CARD: "keep it if you wish" if step.optional else "keep one",
        Do.RECOVER: "take back a Spell" if step.any_spell else "take back one of your last three discards",
        Do.SEARCH: f"Search ({step.cards}) the {deck}",
        Do.REINFORCE: f"reinforce a unit up to {Tier(step.tier).name.lower()} {Price(step.price).text}",
        Do.GIVE: "give allies resources" * (tables.scenario == Scenario.BREAKOUT),
        **_PLAIN_STEPS,
    }.get(do, spoken(do.name))


def steps_text(tables: Tables, number: int, within: tuple[int, ...] = ()) -> str:
    """What a script does before any choice."""
    script = tables.scripts.scripts[number]
    parts = (_step_text(tables, step, (*within, number)) for step in list(script.steps)[: script.length])
    return ", ".join(filter(None, parts))


def script_text(tables: Tables, number: int, within: tuple[int, ...] = ()) -> str:
    """`within` holds the scripts that led here. A choice that follows another is not spelled out."""
    script, inner = tables.scripts.scripts[number], (*within, number)
    parts = [steps_text(tables, number, within)]
    if script.choices and any(tables.scripts.scripts[earlier].parent for earlier in within):
        again = any(tables.scripts.scripts[earlier].parent == number for earlier in within)
        parts.append("choose again" if again else f"go on to {script_title(number, pack_of(tables))}")
    elif script.choices:
        choices = (script_text(tables, number + 1 + place, inner) for place in range(script.choices))
        parts.append(f"{'you may choose' if script.optional else 'choose'} ({' / '.join(choices)})")
    return ", ".join(filter(None, parts)) or "nothing happens"


def _is_usual(pack: Pack, script: str) -> bool:
    return pack[SCRIPTS][script] == pack.content.built_in[SCRIPTS][script]


def location_text(tables: Tables, location: Location) -> str:
    """Of a first visit, outside the Island's story. Empty for a bank."""
    if Location.GOLD_MINE <= location <= Location.VALUABLES_MINE:
        return f"{INCOMES[location - Location.GOLD_MINE]} income, and as much at once"
    if location == Location.OBELISK:
        return "put your cube on it, " + (
            "+1 Empowered token" if tables.scenario == Scenario.BREAKOUT else "to no effect"
        )
    if location == Location.TRADING_POST and _is_usual(pack_of(tables), "trading_post"):
        return "trade, or sell a card" + "; and give allies resources" * (tables.scenario == Scenario.BREAKOUT)
    return (
        script_text(tables, tables.visits[location]) if tables.visits[location] else _PLAIN_LOCATIONS.get(location, "")
    )


def guards_text(tables: Tables, level: int) -> str:
    counts = zip(Tier, tables.guards[level], strict=False)
    return " and ".join(f"{count} {tier.name.lower()}" for tier, count in counts if count)


def building_text(tables: Tables, faction: int, building: Building) -> str:
    town = tables.factions[faction]
    if building == Building.CITY_HALL:
        return f"with each income, {script_text(tables, town.hall)}"
    if building == Building.MAGE_GUILD:
        return f"Search (2) the Spells twice now, and once in each later round for {town.spell_price} gold"
    if building == Building.CITADEL:
        return "lets you reinforce a Few to a Pack" + ", and gives your town Walls and a Tower" * tables.town_defences
    rows = (card_rows(pack_of(tables))[card] for card in town.recruits if card)
    units = [row.name for row in rows if row.tier == Tier(building).name.lower()]
    return f"lets you recruit {' and '.join(units) or 'nothing'}"
