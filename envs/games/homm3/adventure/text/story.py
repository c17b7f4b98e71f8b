"""Island of Fire's story in words: where it begins, and each paragraph that offers a choice."""

from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.scripts import STORY, ChoiceRow, Paragraph, library
from meeplegym.envs.games.homm3.adventure.text.effects import script_text, steps_text
from meeplegym.envs.games.homm3.adventure.text.questions import script_title
from meeplegym.envs.kit import pack_of

_OPENINGS = (
    f"The story is in numbered paragraphs, which replace a visit. Your first Water Wheel reads {Paragraph.PEASANTS}, "
    f"and the Mystical Garden {Paragraph.LEPRECHAUN}. Your first Witch Hut, the old witch's, reads "
    f"{Paragraph.OLD_WITCH}, and {Paragraph.RECKONING} if it can be visited again. Your second reads "
    f"{Paragraph.YOUNG_WITCH}. Your first Trading Post reads {Paragraph.TRADERS}, and any other {Paragraph.DELIVERY} "
    'while "Job" is noted down. The job\'s Artifact is the first that you gain after that note. A word that you note '
    "down does nothing else but open or close a choice. A paragraph that is not listed is only the outcome of a "
    "choice, and is given with that choice."
)


def _conditions(choice: ChoiceRow) -> str:
    name, _, amount = choice.needs.partition(":")
    needs = f"{amount} {name}" if amount else f'"{name.capitalize()}"'
    return f" (only with {needs})" * bool(name) + f' (not with "{choice.unless.capitalize()}")' * bool(choice.unless)


def story_text(tables: Tables) -> str:
    pack, lines = pack_of(tables), [_OPENINGS]
    for name, row in pack[STORY].items():
        number = library(pack).numbers[name]
        told = [
            f"{choice.say}{_conditions(choice)}: {script_text(tables, place)}"
            for place, choice in enumerate(row.choices, number + 1)
        ]
        if told or name in map(str, Paragraph):
            first = steps_text(tables, number)
            parts = [row.scene, first and f"{first}.", told and f"Choose ({' / '.join(told)})."]
            lines.append(f"- {script_title(number, pack).capitalize()}: {' '.join(map(str, filter(None, parts)))}")
    return "\n".join(lines)
