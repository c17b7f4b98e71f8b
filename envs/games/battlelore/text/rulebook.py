"""The rules in force, with every term that the other texts use."""

from meeplegym.envs.games.battlelore.parameters import Parameters
from meeplegym.envs.games.battlelore.text.figures import command_table, tactic_table, terrain_table, unit_table

_RULES = """\
THE FIELD
Two armies fight on hexes named by column and row, from a1 to m9. The south (seat 0, units S1, S2...) has row 1 as \
its baseline and column a on its left. The north (seat 1, units N1, N2...) has row 9, and column m on its left. Odd \
rows have columns a to m. Even rows have a to l and lie half a hex towards m, so c2 touches c1, d1, b2, d2, c3 and \
d3, and c3 touches b2, c2, b3, d3, b4 and c4. Distance counts steps between touching hexes. The map always has row 9 \
at the top. The field has three sections, each side's left, centre and right; left and right are the wings. In odd \
rows they are a-d, e-i and j-m. In even rows they are a-d, d-i and i-l, so d and i are shared hexes, in two sections.

WINNING
Each destroyed enemy unit is a banner, and so is an objective hex while your unit stands on it. The first to \
{banners} banners wins at once, and a side with no units loses. After {turn_limit} turns each, the most banners win, \
and equal banners draw.

ARMIES
A unit has a branch (infantry, cavalry or artillery, also called guns), a weight (light, medium or heavy) and \
figures. It fights at full strength until its last figure is gone. A ranged unit has a range above 1. Each side has a \
council of leaders at levels 0 to 3: a commander, and a general for each branch (level 0 means none). You hold 3 + \
your commander's level in command cards. Lore is the money for tactical cards, or tactics. You start with \
{starting_lore} lore, and as many tactical cards as your commander's level. Hands are hidden and discards lie face \
up. An empty deck is rebuilt from its discards.

A TURN
1. Play a command card. N is the number that you hold, counting that one. A card that goes by weight, branch or range \
and matches none of your units orders any 1 instead, with no other effect. A card's "+1 die" is for the attacks of \
the units that it orders. Its left and right are its player's. In a "connected group", each unit must touch one that \
is already ordered. A card that repeats copies the "latest command carried out". Where dice give the orders, each \
lore face that orders no unit pays as in an attack.
2. Order units, as many as the card allows or fewer. Only ordered units move and attack.
3. Move them one by one. An ordered unit is "to move", then "to fight", then "done".
4. Attack with them one by one, once each.
5. You may buy one tactical card for {draw_price} lore, and must then discard down to your limit, which is \
{hand_limit_base} + your highest level.
6. Draw a command card. After a scout card, draw (scout) two and keep one.
7. Gain {superiority_lore} lore for each superiority: each pair of a section and a branch in which you have at least \
one unit, and at least {superiority_ratio:g} times as many as the enemy. The owner of a unit on a shared hex declares \
which section it counts for, the side whose turn it is not going first. Where no lore turns on it, a unit may be \
counted for its wing unasked.

MOVING
A unit passes through no other. It may attack after going as far as its "move and fight", or go as far as its "move \
only" and not attack. It must stop on entering terrain marked "stop". Going between two hexes marked "stop, and no \
fighting" does neither. A unit that "sets up" is setting up after a move: it cannot attack in that turn or its next.

ATTACKING
A unit next to an enemy can attack only an adjacent one, which is a melee. Otherwise it can make a ranged attack \
within its range, along a line of sight between the hexes' centres. A unit, or terrain that blocks sight, cuts a line \
that crosses its hex. A line along an edge is cut only if both sides are obstructed, and all beyond the board is. A \
hill does not block sight between hexes of that same hill.
Roll the unit's dice, one fewer for a bow or crossbow that has moved, but no more than its own terrain's "most dice \
out" and the target's "most dice in" (which does not count from hill to hill). Then add or take away dice for cards. \
An attack has 1 to 10 dice. A die has six faces: a helmet of each weight, a shield, a flag and lore.
- A helmet of the target's weight is a hit, and each hit removes a figure.
- A shield hits for swords, though cavalry cancels one from a short sword. It hits for crossbows except in melee, and \
misses for bows. For a gun it is a flag, but misses if the gun has moved or is battling back.
- After the hits, each flag makes the target retreat a hex, to one of the two that touch it towards its baseline. Its \
owner chooses. A unit that "cannot retreat" has neither free at present. Only units, impassable terrain and the edge \
block a retreat, and then each flag left costs a figure.
- A lore face pays its roller {lore_per_face} lore.
A unit may ignore one flag for having two adjacent friends, and one for bold terrain. "Bold 2" means that it may \
ignore 2, and to "stand firm" ignores those that are left. A bold unit that holds its hex in a melee battles back: it \
attacks its attacker at once, and that is not answered in turn.
Any attacker but a gun may gain ground: it advances into the hex that its melee has emptied. Once in its turn, \
cavalry that has gained ground may pursue one more hex, if terrain has not stopped it, and may attack once more.

TACTICAL CARDS
You may pay for and play one in your turn and one, a reaction, in the enemy's, at the moment that it names. A \
commander's card suits any unit, and a general's only his branch. A card acts at its leader's level; without that \
general it costs {surcharge} more and acts at level 1. It is in force on the units "under the card" until the turn's \
fighting ends. The extra dice of a reaction are for that unit's battle back. Extra movement adds to "move only", and \
to a "move and fight" that is not 0; less movement comes off both. A unit that a tactical card orders gets neither the \
bonuses nor the limits of the command card. You are asked for a reaction whenever you might hold one, so being asked \
tells the enemy nothing; "pass" plays none.
A unit that "fights unhindered" may attack after its full move, shoots as if it had not moved, and need not set up. To \
"rally" is to regain figures, a "barrage" or "bombard" attacks a unit with a card's own dice, a "first strike" battles \
back before the attack and not after it, and an "evasion" falls back like a retreat. Terrain does not cap a barrage, \
and its helmets hit only if they are of the target's weight.

READING THE LEGAL ACTIONS
An action's name comes before the "|", and its cost and effect after. A command card "reaches" the number of your \
units that it could order. The hits, flags and lore of a roll are told after shields and cards have been counted. \
"Under way" is the attack that is being resolved. "Harm" is an estimate of the share of a banner that an attack wins, \
leaving out retreats and reactions. "Best harm" is that of a unit's best attack in this turn. "In reach of" lists the \
enemies that are near enough to attack a hex in their turn, whatever stands in their way. To "select" a unit is to \
move or attack with it next. To "end" a step leaves the other units out of it.\
"""
_REMOVAL = "Before the deal, each side removes from the pile 5 cards of each general that its opponent lacks."


def rules_text(parameters: Parameters) -> str:
    scenario, pack = parameters.battlefield, parameters.content
    parts = [f"{scenario.name}. {scenario.description}", _RULES.format(**dict(parameters), banners=scenario.banners)]
    parts += [_REMOVAL] if parameters.card_removal else []
    tables = {
        "UNITS": unit_table(pack),
        "TERRAIN": terrain_table(pack, quote=""),
        "COMMAND CARDS": command_table(pack),
        "TACTICAL CARDS, IN ONE SHARED DECK": tactic_table(pack),
    }
    for title, (header, rows) in tables.items():
        parts.append("\n".join([title, *(" | ".join(map(str, row)) for row in (header, *rows))]))
    return "\n\n".join(parts)
