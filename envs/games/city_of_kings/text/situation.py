"""A position in words, from what `view.data` holds."""

from meeplegym.envs.games.city_of_kings.tables.grid import SIDE
from meeplegym.envs.games.city_of_kings.tables.records import BAR_FIGURES
from meeplegym.envs.games.city_of_kings.text.rulebook import goods_text
from meeplegym.envs.kit import Data


def _hero_lines(hero: Data, who: str) -> list[str]:
    worker = hero.worker
    marks = f", {hero.poison} poison" * (hero.poison != "none") + f", ward {hero.ward}" * bool(hero.ward)
    load = "the tower" if worker.has_tower else goods_text(worker.cargo)
    return [
        f"{hero.name} ({who}) on {hero.tile}: {hero.hp}/{hero.stats.health} health{marks}",
        "  " + ", ".join(f"{name} {value}" for name, value in hero.stats.items() if name != "health"),
        f"  skills: {', '.join(hero.skills) or 'none'}; equipment: {', '.join(hero.equipment) or 'none'}",
        f"  worker on {worker.tile} with {load}" + ", trapped" * worker.trapped,
    ]


def _creature_line(creature: Data) -> str:
    facts = [f"{creature.hp}/{creature.max_hp} health"]
    facts += [f"{name} {creature[name]}" for name in BAR_FIGURES if creature[name]] + creature.abilities
    facts += [f"{creature.poison} poison"] * (creature.poison != "none") + [
        "sits out its next activation"
    ] * creature.idle
    title = f"Creature {creature.number}" + f", {creature.boss}," * bool(creature.boss)
    return f"{title} on {creature.tile} (seat {creature.owner}'s): {', '.join(facts)}"


def game_text(data: Data) -> str:
    lines = [
        f"{data.story}, chapter {data.chapter} of {data.chapters}: {data.chapter_name}.",
        f"Objectives left: {'; '.join(data.objectives) or 'none'}.",
        f"{data.time.replace('_', ' ').capitalize()} ({data.direction}). Hope {data.hope} ({data.rounds_left} more "
        f"rounds), Morale {data.morale}, experience {data.experience}. Old Barn: {goods_text(data.barn)}.",
        "    " + " ".join(f"c{column}" for column in range(SIDE)),
        *(f"r{row}  " + "  ".join(letters) for row, letters in enumerate(data.map)),
    ]
    for tile in data.tiles:
        marks = [f"{strength} {element}" for element, strength in tile.tokens.items()]
        if marks := marks + [f"{tile.attention} Attention"] * bool(tile.attention):
            lines.append(f"{tile.tile}: {', '.join(marks)}")
    lines += _hero_lines(data.hero, "you") + (_hero_lines(data.ally, "your ally") if data.ally else [])
    if data.chelon:
        lines.append(f"Chelon on {data.chelon.tile}, charged with {goods_text(data.chelon.charges)}")
    lines += map(_creature_line, data.creatures)
    turn = data.turn
    if turn.tokens or any(turn.used.values()):
        under_way = f" The {turn.walker}'s Move has {turn.steps} more steps." * bool(turn.steps)
        under_way += f" Using {turn.skill}." * bool(turn.skill) + f" Boosted by {turn.boost}." * bool(turn.boost)
        lines.append(
            f"Seat {turn.seat} has {turn.tokens} Action tokens, and has used {goods_text(turn.used)}.{under_way}"
        )
    return "\n".join([*lines, data.prompt]).rstrip()
