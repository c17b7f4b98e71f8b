"""One line for each legal action, with what it costs and does."""

from collections.abc import Iterable

from meeplegym.envs.games.mage_knight.observation import deciding_warrior
from meeplegym.envs.games.mage_knight.rules.attacks import (
    CRITICAL_HIT,
    CRITICAL_MISS,
    ROLLS_DAMAGE,
    boosted,
    fixed_damage,
)
from meeplegym.envs.games.mage_knight.rules.dials import drawn, has
from meeplegym.envs.games.mage_knight.rules.movement import allowance, break_away_roll, must_stop
from meeplegym.envs.games.mage_knight.rules.settlements import allied_faction, budget
from meeplegym.envs.games.mage_knight.rules.warriors import army, around, enemies_touching, party
from meeplegym.envs.games.mage_knight.rules.wounds import HEALING, after_toughness
from meeplegym.envs.games.mage_knight.state import MOST_GOLD, NOBODY, WARRIOR_NAMES, Lid, Phase, State, Walls
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES, NOWHERE, SIDES, Terrain, beside, distance, in_front
from meeplegym.envs.games.mage_knight.tables.catalogue import catalogue_of
from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS, TOP_LEVEL, Ability, in_hexes, title
from meeplegym.envs.games.mage_knight.tables.rows import FigureRow
from meeplegym.envs.games.mage_knight.text.position import DIAL
from meeplegym.envs.games.mage_knight.text.rules import bonus_words
from meeplegym.envs.kit import DIRECTION_NAMES, Action, Data, counted, members

_SPECIALS = {
    "capture": "A close attack against 2 more defense that takes a captive; the captor can then only move.",
    "two_targets": "Shoots two enemies with one roll, for 1 damage each.",
    "heal": "Rolls to heal a friend's wounds by 2.",
    "regenerate": Ability.REGENERATION.text,
}


def _line(*clauses: str) -> str:
    line = "; ".join(filter(None, clauses))
    return line and f"{line[0].upper()}{line[1:].rstrip('.')}."


def _names(warriors: int) -> str:
    return ", ".join(WARRIOR_NAMES[who] for who in members(warriors))


def _cost(state: State, tables: Tables, moving: bool = False) -> str:
    """Of the action that a choice begins or completes."""
    if state.phase == Phase.MOVE:
        return ""
    free = moving and has(state, tables, state.pending.warrior, Ability.QUICKNESS)
    pushed = [WARRIOR_NAMES[who] for who in members(party(state)) if state.warriors[who].fatigue]
    return f"costs {'no' if free else 1} action" + f", and pushes {', '.join(pushed)} for 1 damage" * bool(pushed)


def _hex(state: State, place: int) -> str:
    site, terrain = state.index.site[place], Terrain(state.terrain[place])
    if site:
        return f"the {Walls(state.settlements[site - 1].walls).name.lower()} at {HEX_NAMES[place]}"
    return HEX_NAMES[place] + f" ({title(terrain.name).lower()})" * (terrain != Terrain.CLEAR)


def _arrival(state: State, tables: Tables, place: int) -> list[str]:
    """What a warrior of the mover's finds on coming to a hex."""
    enemies = around(state, tables, place) & ~army(state.mover)
    found = [f"beside {_names(enemies)}" * bool(enemies)]
    for number, chest in enumerate(state.chests, 1):
        if chest.hex != NOWHERE and in_front(tables.board, chest.hex, chest.facing, place):
            found.append(f"{'opens' if chest.lid == Lid.CLOSED else 'picks up'} chest {number}")
    return found


def _step(state: State, tables: Tables, action: Action) -> str:
    who, place = state.pending.warrior, HEX_NAMES.index(action.hex)
    start, beginning = state.warriors[who].hex, state.phase == Phase.ORDER
    left = (allowance(state, tables, who) if beginning else state.pending.steps) - distance(tables.board, start, place)
    column = [who, *filter(None, state.pending.followers)]
    ends = [place, *(state.warriors[ahead].hex for ahead in column)]
    if any(must_stop(state, tables, one, state.warriors[one].hex, end) for one, end in zip(column, ends, strict=False)):
        left = 0
    held = beginning and enemies_touching(state, tables, who) != 0
    return _line(
        f"to {_hex(state, place)}",
        f"needs {break_away_roll(state, tables, who)} or more on a die to break away" * held,
        f"{counted(left, 'step')} left",
        *_arrival(state, tables, place),
        _cost(state, tables, moving=True),
    )


def _face(state: State, tables: Tables, action: Action) -> str:
    placing = state.phase == Phase.CHEST_FACING
    place = state.chests[state.pending.chest].hex if placing else state.warriors[deciding_warrior(state)].hex
    facing = DIRECTION_NAMES.index(action.direction)
    front = [beside(tables.board, place, (facing + turn) % SIDES) for turn in (-1, 0, 1)]
    if placing:
        return _line(f"opens from {', '.join(HEX_NAMES[one] for one in front if one != NOWHERE) or 'nowhere'}")
    enemies = sum({1 << state.index.occupant[one] for one in front}) & state.index.free & ~army(state.mover)
    effect = "ends the move" if state.phase == Phase.MOVE else "turns on the spot"
    cost = "costs nothing" if action.free else _cost(state, tables, moving=True)
    return _line(effect, f"has {_names(enemies)} in front" * bool(enemies), cost)


def _roll(action: Action) -> str:
    dodged = ", and half of all hits are dodged" * ("dodge" in action.target.abilities and action.kind != "heal")
    return f"needs {min(max(action.needs, CRITICAL_MISS + 1), CRITICAL_HIT)} or more on 2d6 ({action.odds:.0%}){dodged}"


def _attack(state: State, tables: Tables, action: Action) -> str:
    who, special, target = state.pending.warrior, state.pending.special, WARRIOR_NAMES.index(action.target.id)
    if special in ROLLS_DAMAGE:
        least, most = (_dealt(state, tables, target, die) for die in (1, 6))
        damage = f"{least} to {most}"
    else:
        damage = str(_dealt(state, tables, target, fixed_damage(state, tables, who, special)))
    return _line(
        f"{'close attack on' if action.close else 'shot at'} {action.target.name}, life {action.target.life}",
        _roll(action),
        f"deals {damage} damage",
        _cost(state, tables),
    )


def _dealt(state: State, tables: Tables, target: int, damage: int) -> int:
    return after_toughness(state, tables, target, boosted(state, tables, state.pending.warrior, target, damage))


def _declare(state: State, tables: Tables, action: Action) -> str:
    effect = _SPECIALS.get(action.special) or Ability[action.special.upper()].text
    return _line(effect.rstrip("."), _cost(state, tables))


def _recruit(tables: Tables, action: Action) -> str:
    row = catalogue_of(tables).figures_by_id[action.figure]
    return _line(f"{action.price} gold", "level 1" * row.is_hero, _click(row, TOP_LEVEL - 1 if row.is_hero else 0))


def _click(row: FigureRow, number: int) -> str:
    clicks = row.dial()
    click = clicks[number]
    figures = {"attack": click.attack, "defense": click.defense, "damage": click.damage}
    dial = DIAL.format(life=len(clicks) - number, speed=in_hexes(click.speed), range=in_hexes(row.range), **figures)
    return ", ".join([dial, *(title(Ability(ability).name) for ability in members(click.abilities))])


def _level_up(state: State, tables: Tables, hero: Data) -> str:
    level, row = min(hero.level + 1, TOP_LEVEL), catalogue_of(tables).figures_by_id[hero.figure]
    return _line(
        f"{drawn(state, tables).amount} gold", f"level {level}, fully healed: {_click(row, TOP_LEVEL - level)}"
    )


def _troops(tables: Tables, factions: Iterable[str], gold: int) -> str:
    offered = [row for row in catalogue_of(tables).figures.values() if row.faction in factions and row.points <= gold]
    return ", ".join(f"{row.name} ({row.points} gold)" for row in offered)


def _settlement(state: State, tables: Tables, action: Action) -> str:
    settlement = action.settlement
    match action.kind:
        case "claim":
            return _line(f"{settlement.faction} town, which hires {_troops(tables, [settlement.faction], MOST_GOLD)}")
        case "hire_at":
            factions = [settlement.faction, FACTIONS[allied_faction(state, tables, FACTIONS.index(settlement.faction))]]
            return _line(
                f"then you must hire one of {_troops(tables, factions, budget(state, tables))}", "costs no action"
            )
        case "ghost_town":
            return _line("you keep this town when your warrior leaves, until an enemy walks in")
    walls = Walls(Walls[settlement.kind.upper()] + 1)
    return _line(f"becomes a {walls.name.lower()}: +{walls:d} defense, no captive escapes, and no chest is cashed")


def _warrior(state: State, tables: Tables, action: Action) -> str:
    warrior = action.warrior
    who = f"{warrior.name} at {warrior.hex}"
    match action.kind:
        case "pick" | "join":
            joins = f"acts with {WARRIOR_NAMES[state.pending.warrior]}" * (action.kind == "join")
            return _line(who, joins, "acting would push it for 1 damage" * (warrior.ready and warrior.fatigue > 0))
        case "sell":
            return _line(f"{warrior.name} is eliminated, and you gain {warrior.points} gold")
        case "field_surgeon":
            return _line(f"{who} heals {counted(min(warrior.wounds, drawn(state, tables).amount), 'wound')}")
        case "baton_pass":
            return _line(f"{who} {'stops being' if warrior.captain else 'becomes'} a captain")
    return _line(f"{who} takes chest {state.pending.chest + 1}")


def _chest(action: Action) -> str:
    chest, inside = action.chest, action.chest.contents
    bonus = bonus_words(inside.speed, inside.attack, inside.defense)
    effects = {
        "cash": f"gain {inside.gold} gold, and the chest ({bonus}) leaves play",
        "give": f"{chest.holder} hands the chest ({bonus}) to a friend beside it",
        "decline_bonus": f"{chest.holder} loses {bonus} until you resume it, on a later turn",
        "resume_bonus": f"{chest.holder} regains {bonus}",
    }
    return _line(effects[action.kind], "costs no action")


def _plain(state: State, tables: Tables, kind: str) -> str:
    unused = counted(state.actions, "action")
    effects = {
        "end_turn": f"leaves {unused} unused" * (state.actions > 0),
        "stand_down": f"keeps the action, but {_names(party(state) & ~(1 << NOBODY))} cannot be picked again this turn",
        "shelter": "becomes protected, so it can neither shoot nor be shot; costs no action",
        "watch": "stops being protected, so it can shoot and be shot; costs no action",
        "trade": f"gain {drawn(state, tables).amount} gold, and give up this turn's {unused}",
    }
    return _line(effects.get(kind, ""))


def detail(state: State, tables: Tables, action: Action) -> str:
    """Empty where the name says it all."""
    match action.kind:
        case "step":
            return _step(state, tables, action)
        case "face":
            return _face(state, tables, action)
        case "attack":
            return _attack(state, tables, action)
        case "capture":
            return _line(f"takes {action.target.name} captive", _roll(action), _cost(state, tables))
        case "heal":
            healed = counted(min(action.target.wounds, HEALING), "wound")
            return _line(f"{action.target.name} heals {healed}", _roll(action), _cost(state, tables))
        case "declare":
            return _declare(state, tables, action)
        case "recruit":
            return _recruit(tables, action)
        case "level_up":
            return _level_up(state, tables, action.warrior)
        case "place":
            place = HEX_NAMES.index(action.hex)
            return _line(f"on {_hex(state, place)}", *_arrival(state, tables, place))
        case "chest_at":
            return _line(f"terrain: {title(Terrain(state.terrain[HEX_NAMES.index(action.hex)]).name).lower()}")
        case "claim" | "hire_at" | "ghost_town" | "fortify":
            return _settlement(state, tables, action)
        case "pick" | "join" | "sell" | "field_surgeon" | "baton_pass" | "give_to":
            return _warrior(state, tables, action)
        case "cash" | "give" | "decline_bonus" | "resume_bonus":
            return _chest(action)
    return _plain(state, tables, action.kind)
