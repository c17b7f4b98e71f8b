"""The rules in force, in enough detail to play from."""

from collections.abc import Iterator

from meeplegym.envs.games.mage_knight.state import ARMY_LETTERS
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.catalogue import Catalogue, catalogue_of
from meeplegym.envs.games.mage_knight.tables.deck import in_gold
from meeplegym.envs.games.mage_knight.tables.figures import TOP_LEVEL, Ability, in_hexes, title
from meeplegym.envs.games.mage_knight.tables.rows import TreasureRow
from meeplegym.envs.kit import counted

Table = tuple[list[str], list[list[object]]]


_BASE_RULES = """\
Winning: be the last player with a captain, or hold every settlement. After round {rounds}, most settlements win, \
then most gold plus points of free warriors; players still level draw. A player with no captain is out, and its army \
leaves the board. A settlement is a town, fort or castle. You hold it while your warrior stands in it, or your Ghost \
Town token lies there. A warrior is free unless it is a captive, and a settlement that nobody holds is "unheld".
The board: a hex is named by a letter and a row, with h8 in the centre. A step east goes to the next letter (h8 to \
i8), south-east to the next row (h9), south-west to the letter before and the next row (g9), west to the letter \
before (g8), north-west to the row before (h7), and north-east to the next letter and the row before (i7). Distance \
is the fewest steps. Neighbours touch, or are beside each other. A warrior faces one direction: the hex that way and \
the two on either side of it are in front, and the opposite hex is its rear.
Warriors: seats 0 to {last_seat} have the armies {letters}, so W1 is seat 0's first warrior, and a recruit may take \
the name of one that has left the board. A warrior is a figure from the table below, of one faction, and any that is \
not a hero is a troop. Each has a dial of clicks, counted from 1, where a troop starts. Its present click gives its \
speed, attack, defense, damage and abilities. Each point of damage is a wound that turns the dial one click, and \
healing turns it back. Life is the damage that would eliminate it. The position gives speed and range in hexes, and \
counts chests, cards and Defend in the figures. Those offered for a recruit or a new level are the dial's alone.
Set-up: each player has {gold} gold. Take turns to claim a settlement, buy a captain to stand in it facing the centre, \
and hire up to three troops of the settlement's faction, until each has {captains}. A warrior costs its points, and an \
army holds ten.
A turn: gain 2 gold per settlement, draw a card, then take up to {actions}, at most one per warrior. All draw from one \
deck, which is reshuffled after its last card. A card acts at once, and is never kept. Hiring a troop at a settlement \
of yours, from that settlement's faction, takes no action; the recruit stands beside it, facing away from it, and \
cannot act that turn. A round is a turn for each player.
Fatigue counts the turns running on which a warrior has acted, and a turn of yours without acting clears it. A \
warrior that acts with fatigue 1 is pushed: it takes 1 damage after the action. With fatigue 2 it cannot act. The \
position says "would be pushed" of a ready warrior with fatigue 1, and "has acted" of one that has done so in this turn.
An action: pick a warrior, then move it, attack, or declare a capture or an ability and pick the target. If you stand \
it down instead, you keep the action but cannot pick it again this turn. A picked warrior in a settlement may first, \
at no cost, shelter, which makes it protected until it moves, or go back on watch.
Moving: step up to its speed in hexes, then face any way, which ends the move. Facing with no step is a move too, but \
sets off no free turn, Pole Arm or Ram. A warrior that starts beside an enemy must break away, with 4 or more on a \
die, or else can only face. Warriors, deep water and blocking terrain bar the way. Entering hindering terrain or \
shallow water from other ground, or going onto or off elevated terrain, ends the steps; starting in the first two \
halves its speed in inches, rounded up. When the move ends, each enemy beside it that does not have it in front may \
turn to face it, which is a "free turn".
Attacking: roll two dice (2d6). The attack hits if the roll + attack reaches the target's defense, and deals your \
damage. A 2 always misses and deals you 1 damage; a 12 always hits, for 1 more. A close attack is on an enemy in \
front, with +1 from its rear. A warrior with range 0 has no shot. A shot reaches its range, within 60 degrees of the \
facing (90 with a wide arc). A warrior or blocking terrain between the two stops it, and so does elevated terrain \
unless either stands on some. A line along the edge between two hexes takes the clearer one. Nobody shoots while \
touching an enemy, or at one that touches the shooter's friend. A protected warrior neither shoots nor is shot. A \
figure with two targets may shoot two enemies with one roll, for 1 damage each. The roll that an action "needs" \
already counts cover and all else. The "needing" of a roll that was made leaves out the rule for 2 and 12.
Cover adds to defense: 1 against shots into or through hindering terrain; 1 on elevated terrain against those below; \
0, 1 or 2 in a town, fort or castle, and there 1 more against shots.
Formations: up to four friends of the picked warrior's faction, except Mage Spawn, may join it, the leader, as \
followers. Each must touch the last to join, or have an enemy in front that the leader has too. All act, for one \
action. If each touches the one ahead and none touches an enemy, they may move as a column at the slowest speed, each \
into the hex of the one ahead. Or they attack an enemy that each could attack alone, with the leader's attack and \
damage: each of up to two followers adds 1 to a close roll, and each in a touching line adds 2 to a shot. They may \
declare only a capture or Weapon Master.
A capture is a close attack against 2 more defense, and deals no damage. The captive shares its captor's hex and does \
nothing, but a captive captain keeps its player in. The captor can only move, at the slower speed of the two, and can \
be neither shot nor captured. A captive is freed by its captor's death, or on a 6 as its own turn starts, unless held \
in a fort or castle.
To heal, which is an action, 2d6 + attack must reach the friend's defense, both as on the dials. It heals 2 wounds, \
or 3 on a 12; a 2 fails and deals the healer 1 damage."""
_HERO_RULES = """\
Captains are heroes, who are never hired as troops{unique}. A hero starts at level 1, on click 5 of the dial, and \
each level up to 5 starts one click earlier. Healing never passes that click."""
_TROOP_RULES = "A captain is a troop of its settlement's faction."
_RESERVE_RULES = "In set-up, {gold} gold is kept back for each of your captains still to come."
_CHEST_RULES = """\
Chests: a card places a chest ({chests} in all), facing any way, on a hex with no warrior, settlement or chest. It \
blocks nothing. The first warrior to arrive in a hex in front of it opens it and holds it, unless it is a trap, which \
only removes it. The contents, with their odds, are: {contents}. The holder has the bonus, which you may decline or \
resume once a turn. On your turn, for no action, cash a chest in for its gold if the holder is in a town (not a fort \
or castle), or give it to a friend beside the holder, unless that friend has given one away this turn. A kill by a \
close attack seizes the victim's chests; any other death drops them, to be reclaimed from in front."""


def bonus_words(speed: int, attack: int, defense: int) -> str:
    named = (("speed", speed), ("attack", attack), ("defense", defense))
    return ", ".join(f"+{amount} {name}" for name, amount in named if amount) or "no bonus"


def figure_table(content: Catalogue, heroes: bool = True) -> Table:
    header = ["Figure", "Faction", "Points", "Range in hexes", "Speed in inches/attack/defense/damage", "Abilities"]
    rows: list[list[object]] = []
    for row in content.figures.values():
        if row.is_hero and not heroes:
            continue
        levels = range(1, TOP_LEVEL + 1) if row.is_hero else [0]
        points = ", ".join(str(row.points_at(level)) for level in levels)
        reach = f"{in_hexes(row.range)}{', two targets' * (row.targets > 1)}{', wide arc' * (row.arc > 90)}"
        rows.append([row.name, row.faction, points, reach, row.clicks, row.abilities])
    return header, rows


def ability_table() -> Table:
    return ["Ability", "Effect"], [[title(ability.name), ability.text] for ability in Ability]


def _treasure(row: TreasureRow, total: int) -> str:
    bonus = bonus_words(in_hexes(row.speed), row.attack, row.defense)
    contents = f"worth {row.value}, which is {in_gold(row.value)} gold, with {bonus}" if row.value else "the trap"
    return f"{row.name} ({row.copies} in {total}), {contents}"


def _paragraphs(tables: Tables) -> Iterator[str]:
    yield _BASE_RULES.format(
        rounds=tables.rounds,
        last_seat=tables.players - 1,
        letters=", ".join(ARMY_LETTERS[: tables.players]),
        gold=tables.gold,
        captains=counted(tables.captains, "captain"),
        actions=counted(tables.actions, "action"),
    )
    unique = "" if tables.heroes_repeat else ", and no hero is in play twice"
    yield _HERO_RULES.format(unique=unique) if tables.hero_captains else _TROOP_RULES
    if tables.captains > 1:
        yield _RESERVE_RULES.format(gold=tables.captain_reserve)
    if tables.chests:
        treasures = [row for row in catalogue_of(tables).treasures.values() if row.copies]
        contents = "; ".join(_treasure(row, sum(row.copies for row in treasures)) for row in treasures)
        yield _CHEST_RULES.format(chests=tables.chests, contents=contents)


def rules_text(tables: Tables) -> str:
    lines, content = list(_paragraphs(tables)), catalogue_of(tables)
    cards = [row for number, row in content.cards.items() if tables.deck.cards[number].copies]
    lines += ["Cards:", *(f"  {card.name} x{card.copies}: {card.text}" for card in cards)]
    lines.append("Abilities. You declare one that says May, and a Magic ability is one with that word in its name:")
    lines += [f"  {name}: {effect}" for name, effect in ability_table()[1]]
    lines.append(
        "Figures, each as name | faction | points (a hero's by level) | range in hexes | speed/attack/defense/damage "
        "on each click | abilities, with the clicks that show them. Speed is in inches here: 3 make a hex, rounded up."
    )
    rows = figure_table(content, tables.hero_captains)[1]
    return "\n".join([*lines, *(f"  {' | '.join(str(cell) for cell in row if cell != '')}" for row in rows)])
