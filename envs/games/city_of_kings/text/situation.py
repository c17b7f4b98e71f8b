"""A position in words, from what `view.data` holds."""

from meeplegym.envs.games.city_of_kings.tables.grid import SIDE
from meeplegym.envs.games.city_of_kings.tables.records import BAR_FIGURES
from meeplegym.envs.games.city_of_kings.text.rulebook import goods_text
from meeplegym.envs.kit import Data, counted


def _stat_text(hero: Data, name: str) -> str:
    return f"{name} {hero.stats[name]}" + f" (box {hero.raised[name]})" * bool(hero.raised[name])


def _hero_lines(hero: Data, who: str) -> list[str]:
    worker = hero.worker
    marks = [f"{hero.hp}/{hero.stats.health} health", f"{hero.poison} poison" * (hero.poison != "none")]
    marks += [f"ward {hero.ward}" * bool(hero.ward), f"{hero.incoming} damage coming" * bool(hero.incoming)]
    unspent = {"Skill tokens": hero.skill_tokens, "stat points": hero.stat_points}
    load = "the tower" if worker.has_tower else goods_text(worker.cargo)
    return [
        f"{hero.name} ({who}, seat {hero.seat}) on {hero.tile}: {', '.join(filter(None, marks))}",
        "  " + ", ".join(_stat_text(hero, name) for name in hero.stats if name != "health"),
        f"  skills{' (after a reset)' * hero.has_reset}: {', '.join(hero.skills) or 'none'}",
        f"  items: {', '.join(hero.equipment) or 'none'}",
        *(f"  {name} to spend: {count}" for name, count in unspent.items() if count),
        f"  worker on {worker.tile} with {load}" + ", trapped" * worker.trapped,
    ]


def _map_lines(data: Data) -> list[str]:
    lines = ["    " + " ".join(f"c{column}" for column in range(SIDE))]
    lines += [f"r{row}  " + "  ".join(letters) for row, letters in enumerate(data.map)]
    markers = {"the tower": data.tower, "the tower's site": data.site, "the lookout": data.lookout}
    markers |= {f"NPC {quest.npc} ({quest.experience} experience)": quest.tile for quest in data.quests}
    for tile in data.tiles:
        marks = [f"{strength} {element}" for element, strength in tile.tokens.items()]
        marks += [f"{tile.attention} Attention"] * bool(tile.attention)
        if marks := marks + [name for name, where in markers.items() if where == tile.tile]:
            lines.append(f"{tile.tile}: {', '.join(marks)}")
    pile = ", ".join(map(str, data.pile)) or "none"
    return [*lines, f"Tile deck: {goods_text(data.deck)}. Stat bars in the pile: {pile}."]


def _creature_line(creature: Data) -> str:
    facts = [f"{creature.hp}/{creature.max_hp} health"]
    facts += [f"{name} {creature[name]}" for name in BAR_FIGURES if creature[name]] + creature.abilities
    facts += [f"{creature.poison} poison"] * (creature.poison != "none") + [
        "sits out its next activation"
    ] * creature.idle
    title = f"Creature {creature.number}" + f", the boss {creature.boss}," * bool(creature.boss)
    return f"{title} on {creature.tile} (bar {creature.bar}, seat {creature.owner}'s): {', '.join(facts)}"


def game_text(data: Data) -> str:
    lines = [
        f"{data.story}, chapter {data.chapter} of {data.chapters}: {data.chapter_name}.",
        f"Objectives left: {'; '.join(data.objectives) or 'none'}.",
        f"{data.time.replace('_', ' ').capitalize()} ({data.direction}). Hope {data.hope} "
        f"({counted(data.rounds_left, 'more round')}), Morale {data.morale}, experience {data.experience}. "
        f"Old Barn: {goods_text(data.barn)}.",
        *_map_lines(data),
    ]
    lines += _hero_lines(data.hero, "you") + (_hero_lines(data.ally, "your ally") if data.ally else [])
    if any(hero and hero.name == "Neoba" and hero.skills and not hero.has_reset for hero in (data.hero, data.ally)):
        lines.append(f"At this time of day Neoba places {data.places}.")
    if data.chelon:
        lines.append(f"Chelon on {data.chelon.tile}, charged with {goods_text(data.chelon.charges)}")
    lines += map(_creature_line, data.creatures)
    turn = data.turn
    if turn.tokens or any(turn.used.values()):
        under_way = f" Steps left in the {turn.walker}'s Move: {turn.steps}." * bool(turn.steps)
        under_way += f" Using {turn.skill}." * bool(turn.skill) + f" Boosted by {turn.boost}." * bool(turn.boost)
        under_way += f" Tokens placed so far on {', '.join(turn.placed)}." * bool(turn.placed)
        lines.append(f"Seat {turn.seat}'s Action tokens left: {turn.tokens}. Used: {goods_text(turn.used)}.{under_way}")
    return "\n".join([*lines, data.prompt]).rstrip()
