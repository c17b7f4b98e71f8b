"""An adventure's rules, questions and position as text."""

from meeplegym.envs.games.homm3.adventure.state.steps import Choice, Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import SPOTS, Deck, Resource
from meeplegym.envs.games.homm3.adventure.tables.geography import FIELD_NAMES, SPOT_NAMES, TILE_NAMES
from meeplegym.envs.games.homm3.adventure.tables.scripts import library
from meeplegym.envs.games.homm3.combat import text as fight_text
from meeplegym.envs.games.homm3.heroes import text as hero_text
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD, card_names
from meeplegym.envs.games.homm3.tables.units import NO_CARD, card_rows
from meeplegym.envs.kit import Data

LEVEL_NUMERALS = ("", "I", "II", "III", "IV", "V")
MAP_RULES = """The map is tiles of seven fields, named like B.ne (tile B, north-east; c is its centre). You have 3 \
movement a round. One buys a step, the discovery of an adjacent tile (which you then turn), or one more round against \
guards. Nobody enters a blocked field or crosses the outer edges of a sealed one.

Guards of a level below yours give way at once. Others fight one round for free; a win gives 1 experience, or 2 if \
their level is above yours, and every 2 experience is a level, with more cards. A Creature Bank fights to the end, \
gives no experience, and pays its reward once. Mines and settlements raise your income, which is paid in rounds 3, 5, \
7 and so on. Stables and Trading Posts work on every visit, and other locations once.

Once a round each, anywhere, you may build, buy units (all in a row), and pay the Mage Guild for a Spell. A dwelling \
lets you recruit Few of its tier, and the Citadel lets you reinforce them to Packs. Five units fight, and losses last. \
Each turn opens with discarding what you like and drawing up to your limit. A second negative morale costs your hand."""
# Each question's prompt, and the name of its options.
_QUESTIONS = {
    Do.CHOICE: ("choose.", "{script}"),
    Do.KEEP_DIE: ("Keep a die.", "{script}"),
    Do.SEARCH: ("Search ({cards}) the {deck}, or take the top discard.", "take {card}"),
    Do.KEEP_CARD: ("Keep a card.", "keep {card}"),
    Do.EMPOWER: ("Spend an Empowered token, or pass to gain the plain card.", "take {card}"),
    Do.RECOVER: ("Take back a discard.", "take back {card}"),
    Do.ROTATE: ("Turn the new tile clockwise, by sixths.", "turn {turn}"),
    Do.PLACE_BANK: ("Put a Creature Bank on the blocked field?", "place a bank"),
    Do.SURVEY: ("Reveal a tile.", "reveal {tile}"),
    Do.PORTAL: ("Choose the town or settlement to go to.", "go to {field}"),
    Do.STROLL: ("Take a last step.", "go to {field}"),
    Do.REINFORCE: ("Reinforce a unit.", "reinforce to {unit}"),
    Do.WEAKEN: ("Flip a silver Pack.", "flip {unit}"),
    Do.HIRE: ("Buy one of the neutral units.", "hire {unit}"),
    Do.GIVE: ("Give resources to an ally, one at a time.", "give {resource} to seat {ally}"),
    Do.BENCH: ("Five units fight: leave one out.", "bench {slot} {unit}"),
    Do.EXTEND: ("Pay 1 movement for another round, or pass to retreat.", "fight on"),
    Do.DEFEND_TOWN: ("Pay 8 gold to defend with your units?", "defend the town"),
    Do.HAND: ("Discard what you like, then pass to draw up to your limit.", "discard {card}"),
    Do.EXCHANGE: ("Discard cards, then pass to draw as many.", "discard {card}"),
    Do.FORGET: ("Remove an Ability from your hand.", "remove {card}"),
    Do.SELL: ("Remove a card for 1 gold.", "sell {card}"),
    Do.SWAP_CARD: ("Remove a card to Search (5) its deck.", "remove {card}"),
    Do.PLAY_NOW: ("Play a card now, or pass.", "{way} {card}"),
    Do.BARTER: ("Choose the card to give.", "give {card}"),
    Do.BARTER_FOR: ("Choose the card to take for it.", "take seat {ally}'s {card}"),
}


def spoken(name: str) -> str:
    return name.lower().replace("_", " ")


def unit_title(card: int) -> str:
    return "" if card == NO_CARD else card_rows()[card].title


def script_label(number: int) -> str:
    """A script's name, or what a choice says."""
    return library().labels[number]


def script_title(number: int) -> str:
    label = script_label(number)
    return f"paragraph {label}" if label.isdigit() else spoken(label)


def prompt(task: Task) -> str:
    asked = _QUESTIONS[Do(task.do)][0].format(cards=task.cards, deck=Deck(task.deck).name.lower())
    if task.do == Do.CHOICE:
        return f"{script_title(task.script).capitalize()}: {library().rows[script_label(task.script)].scene or asked}"
    return asked


def choice_name(question: Do, choice: Choice) -> str:
    if choice.reroll:
        return f"reroll die {choice.reroll}"
    if question in (Do.SEARCH, Do.KEEP_CARD) and choice.card == NO_HERO_CARD:
        return "search the deck" if question == Do.SEARCH else "replace Necromancy"
    return _QUESTIONS[question][1].format(
        script=script_label(choice.script),
        card=card_names()[choice.card],
        unit=unit_title(choice.unit),
        resource=Resource(choice.resource).name.lower(),
        field=FIELD_NAMES[choice.field],
        tile=TILE_NAMES[choice.tile],
        turn=choice.turn,
        way=("play", "play_second")[choice.way],
        slot=choice.slot + 1,
        ally=choice.ally,
    )


def field_text(field: Data) -> str:
    notes = [f"guards {LEVEL_NUMERALS[field.guard]}"] * bool(field.guard) + ["used"] * field.used
    notes += [f"seat {field.owner}'s"] * (field.owner is not None) + [f"cube {seat}" for seat in field.cubes]
    notes += [f"yields {field.yields}"] * bool(field.yields) + ["sealed"] * field.sealed
    return spoken(field.bank or field.location) + f" ({', '.join(notes)})" * bool(notes)


def _player_lines(player: Data, you: bool) -> list[str]:
    means = ", ".join(f"{amount} {name} (+{player.income[name]})" for name, amount in player.resources.items())
    head, *cards = hero_text.hero_lines(player.hero)
    return [
        f"Seat {player.seat}{' (you)' * you}: {player.name} of {player.faction}, on {player.field}, "
        f"level {player.level} ({player.experience} experience), {player.moves} movement, {player.tokens} tokens",
        f"  {means}; {', '.join(map(spoken, player.buildings))}" + f" [{', '.join(player.marks)}]" * bool(player.marks),
        f"  army: {', '.join(player.army)}",
        f"  {head}",
        *(f"  {card}" for card in cards),
    ]


def adventure_text(data: Data, goal: str) -> str:
    notes = " The final round." * data.final_round + " The edges are flooded." * data.flood
    head = f"Round {data.round} of {data.rounds}. {goal}: {data.progress.done} of {data.progress.needed}.{notes}"
    if data.decision == "fight":
        return f"{head}\n{fight_text.fight_text(data.fight)}"
    lines = [head, "Tiles, with the axial q,r of their centres:"]
    for index, tile in enumerate(data.tiles):
        fields = data.fields[index * SPOTS : (index + 1) * SPOTS]
        turning = data.new_tile and data.new_tile.name == tile.name
        shown = data.new_tile.fields.values() if turning else fields
        contents = "; ".join(f"{spot} {field_text(field)}" for spot, field in zip(SPOT_NAMES, shown, strict=True))
        lines.append(f"  {tile.name} ({tile.kind}, {fields[0].q},{fields[0].r}): {contents if tile.face else 'hidden'}")
    for player in data.players:
        lines += _player_lines(player, player.seat == data.seat)
    lines += [f"Keywords: {', '.join(data.keywords)}."] * bool(data.keywords)
    lines += [
        f"  {option.card}: {option.text}" for option in data.options if "card" in option and data.decision != "hand"
    ]
    return "\n".join([*lines, *([fight_text.fight_text(data.fight)] if data.decision == "extend" else []), data.prompt])
