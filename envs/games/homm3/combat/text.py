"""A fight and its rules as text."""

from meeplegym.envs.games.homm3.combat.state import ATTACKER, COLUMNS, DEFENDER, ROWS, Blow
from meeplegym.envs.games.homm3.heroes.text import hero_lines, pile_lines
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Data

SIDE_NAMES = ("attacker", "defender")
BLOW_VERBS = ("attacks", "shoots again at", "also hits", "retaliates against", "strikes again at")
_WALLS = {"wall": "##", "gate": "[]"}  # a scenario adds them to the fight's data
_MARKS = ("activated", "retaliated", "defending", "paralysed", "corroded", "power_spent")


def label(slot: int) -> str:
    return f"{'AD'[slot // SIDE_SIZE]}{slot % SIDE_SIZE + 1}"


def _figures(unit: Data, hp: str) -> str:
    return f"attack {unit.attack}, defense {unit.defense}, HP {hp}, initiative {unit.initiative}"


def _marks(unit: Data) -> list[str]:
    marks = [mark.replace("_", " ") for mark in _MARKS if unit[mark]]
    marks += [f"{name} {unit.fire_shield}" if name == "fire shield" else name for name in unit.enchantments]
    marks += [f"{unit.stack} Stack token"] * bool(unit.stack)
    return marks + [("boosted this round", "boosted this round and next")[unit.boost_rounds - 1]] * bool(
        unit.boost_rounds
    )


def _unit_lines(unit: Data) -> list[str]:
    kind = ", ".join([unit.type, *[unit.tier] * (unit.tier != "none"), unit.space or unit.standing])
    hp, marks = f"{unit.hp}/{unit.max_hp}" + f" (+{unit.spare_hp})" * bool(unit.spare_hp), _marks(unit)
    front = "; ".join([f"{_figures(unit, hp)}, worth {unit.worth}", *unit.abilities])
    lines = [f"  {unit.label} {unit.name} ({kind}): {front}" + f" [{', '.join(marks)}]" * bool(marks)]
    if few := unit.few:
        lines.append(
            "; ".join([f"     As a Few ({few.type}): {_figures(few, few.hp)}, worth {few.worth}", *few.abilities])
        )
    return lines


def _board_lines(fight: Data) -> list[str]:
    cells = dict.fromkeys(fight.gaps, "~~") | {space: _WALLS[kind] for space, kind in fight.get("walls", {}).items()}
    cells |= {unit.space: unit.label for unit in fight.allies + fight.enemies}
    lines = [f"You are the {SIDE_NAMES[fight.side]}, on the {fight.board} board.", "     c0 c1 c2 c3"]
    for row in reversed(range(ROWS)):
        lines.append(f"  r{row} " + " ".join(cells.get(f"r{row}c{column}", " .") for column in range(COLUMNS)))
    for title, army in (("Your units:", fight.allies), ("Enemy units:", fight.enemies)):
        lines += [title + " none" * (not army), *(line for unit in army for line in _unit_lines(unit))]
    return lines


def _round_lines(fight: Data) -> list[str]:
    if fight.decision in ("ready", "deploy", "over", "loot"):
        paused = fight.decision == "ready" and fight.quiet_rounds > 0
        return [f"Rounds in a row without damage: {fight.quiet_rounds}."] * paused
    so_far = "This round has had damage." if fight.damage_this_round else "No damage yet in this round."
    lines = [so_far + f" Rounds in a row without damage before it: {fight.quiet_rounds}." * bool(fight.quiet_rounds)]
    ready = [unit for unit in fight.allies + fight.enemies if unit.space and not unit.activated]
    if {unit.side for unit in ready if unit.initiative == fight.defender_next_at} == {ATTACKER, DEFENDER}:
        lines.append(f"In the tie at initiative {fight.defender_next_at}, the defender is next.")
    lines += ["The active unit is rooted, and cannot move."] * fight.rooted
    return lines + [f"The active unit has +{fight.attack_bonus} attack for now."] * bool(fight.attack_bonus)


def _strike_line(strike: Data) -> str:
    changes = [f"{strike.extra_attack:+} attack"] * bool(strike.extra_attack)
    changes += [f"{strike.extra_defense:+} defense"] * bool(strike.extra_defense)
    changes += ["no die"] * strike.no_die + ["the die counts 3 times"] * strike.tripled
    changes += [f"{strike.damage} damage"] * bool(strike.damage)
    about = f"Strike under way: {strike.unit.label} {BLOW_VERBS[Blow[strike.blow.upper()]]} {strike.target.label}"
    return ", ".join([about, *changes]) + "."


def _pending_lines(fight: Data) -> list[str]:
    strike, card, lines = fight.strike, fight.casting, []
    if strike and strike.unit and strike.target and fight.decision not in ("push", "splash"):
        lines.append(_strike_line(strike))
    if card:
        lines.append(f"Being played{f' on {card.target.label}' if card.target else ''}: {card.card} ({card.text}).")
    return lines


def _hero_lines(who: str, hero: Data) -> list[str]:
    head, *hand = hero_lines(hero)
    head += f", Spells left this round {hero.spells_left}" + f", shots +{hero.archery} attack" * bool(hero.archery)
    return [f"{who}: {head}", *hand, *pile_lines(hero)]


def fight_text(fight: Data) -> str:
    heroes = (("Your hero", fight.hero), ("Enemy hero", fight.enemy_hero))
    lines = [line for who, hero in heroes if hero for line in _hero_lines(who, hero)]
    return "\n".join(
        [*lines, *_board_lines(fight), *_round_lines(fight), *_pending_lines(fight), fight.prompt]
    ).rstrip()


def rules_text(board: str, stall_text: str) -> str:
    gap = (
        'The naval board has a gap, shown as "~~", in place of r2c1 and r2c2: ground and ranged units go round it, and '
        "flying ones cross it but cannot stop there. "
    ) * (board == "naval") or "A regular board has all its spaces. "
    return f"""The board has rows r0 to r4 and columns c0 to c3, so r1c2 is row 1, column 2. Rows r0 and r4 are the \
back lines. A space holds one unit. Steps and adjacency are orthogonal, never diagonal. {gap}Units A1-A5 are the \
attacker's and D1-D5 the defender's. Before the fight a unit is "waiting": "deploy" it on a space, or "pass" to leave \
it in "reserve", out of the whole fight. A side wins by removing every enemy unit from the board. {stall_text}

A unit's figures are its attack, defense, HP (hit points, as left/full) and initiative. Most units are a card with \
two sides, the stronger Pack and the weaker Few.

In each round every unit activates once, highest initiative first, and is the active unit, marked "activated", as it \
begins. In a tie the sides take turns, attacker first, and "activate" picks among your own tied units. The damage \
listed for an attack is that of its first strike, and abilities may add more. The retaliation listed is that of a \
target that keeps its present figures.
- A ground unit moves up to 3 steps through empty spaces, and a flying one up to 3 steps over anything. It may then \
attack an adjacent enemy. So first choose "move", and then "attack"; or attack at once from where it stands.
- A ranged unit shoots ("attack") any enemy, whatever is between them, and may then take 1 step; or it steps without \
shooting. With an enemy next to it, it can only shoot an adjacent one. Against an adjacent target, or from one back \
line into the other, it has the ranged penalty, even in a retaliation: it keeps the lower of two dice.
- "defend" replaces the attack, with or without a move. Until the unit next activates it is "defending": each strike \
on it meets +1 defense if a Defense roll succeeds, which is 1 time in 3. It cannot defend twice running.
- "pass" ends the activation.

A strike deals attack + a die (-1, 0 or +1, all as likely) - defense, and at least 0. Damage adds up. An adjacent \
target that survives an attack strikes back with the figures that it then has. That is a retaliation; a unit makes \
one a round, and is then marked "retaliated". At 0 HP a Pack turns into its Few side, a Stacked unit loses its Stack \
token (+1 attack, defense or HP, or +2 initiative), and any other unit perishes. Excess damage carries over; "(+n)" \
after a unit's HP is that next life. Healing never brings a lost life back.

A unit's figures include all its tokens and marks. Its abilities follow them, and override these rules; those about a \
hero, its morale, or its cards (such as a Specialty, or a Spell like Magic Arrow) do nothing without a hero. In an \
ability, "on +1" is the strike's die, an "extra roll" is a separate die (its damage is told as Lightning), "attack" \
is the unit's own first strike, "instead" is in place of its whole activation, "behind" is the next space in a \
straight line, and a "printed" figure leaves out all changes. "Splash" picks a second target, which can be a friend. \
A "paralysed" unit loses its next activation, unless it is struck or damaged first. A "corroded" one has -1 defense, \
a "boosted" one the extra attack of an Attack token, a "rooted" one cannot move, and "power spent" means that its \
once-a-fight ability is used. A unit's tier is bronze, silver, gold or azure, lowest first; a bank's units have none. \
Its "worth" is its value in gold. Neither adds to its figures."""
