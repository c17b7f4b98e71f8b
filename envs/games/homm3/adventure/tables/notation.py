"""The steps that a script may take, written as in "search:spells:2"."""

from collections.abc import Mapping

from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import LONGEST_SEARCH
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.tables.cells import amount_in
from meeplegym.envs.games.homm3.tables.units import Tier, card_numbers, card_rows
from meeplegym.envs.kit import BadInput, Pack, match_name

MOST_STEPS = 8
SCRIPT_FIELDS = ("script", "first", "second", "if_won", "if_lost")  # of a Task
_MEANINGS = {
    Do.GOLD: "gain it, or lose it if the amount is negative",
    Do.MATERIALS: "likewise",
    Do.VALUABLES: "likewise",
    Do.MORALE: "likewise",
    Do.MOVE: "likewise, movement",
    Do.EXPERIENCE: "gain it",
    Do.DRAW: "draw from the hero's own deck",
    Do.TOKEN: "gain Empowered tokens",
    Do.UNIT: "gain the unit with this id. A bank's unit may be Stacked, with 1",
    Do.GAIN: "gain this hero card",
    Do.SETTLE: "the settlement underfoot raises the income of gold, materials or valuables",
    Do.NOTE: "note down a keyword of the story: pact, crime, wart or job",
    Do.REOPEN_HUT: "the old witch can be visited again",
    Do.DELIVER: "give up the job's Artifact for this much gold",
    Do.RUN: "follow another script or paragraph",
    Do.MINOR_ARTIFACT: "gain one at random",
    Do.ROLL: "roll 1 die, or 2 and keep one. The script's choices are its faces",
    Do.BET: "roll two Attack dice for no_minus, any_minus or two_pluses, and follow one of two scripts",
    Do.SEARCH: "Search the abilities, spells or artifacts",
    Do.LOOK: "see cards of that deck. keep_card must follow",
    Do.KEEP_CARD: "keep one of them. With 1, you need not",
    Do.RECOVER: "take back one of your last three discards. With 1, any Spell",
    Do.SURVEY: "reveal a tile that touches yours",
    Do.REINFORCE: "reinforce a unit up to bronze, silver or gold; the price is full, free, half or half_gold",
    Do.WEAKEN: "a silver Pack turns into a Few",
    Do.GIVE: "give resources to allies",
    Do.FORGET: "Remove an Ability from your hand",
    Do.SELL: "Remove a card from your hand for 1 gold",
    Do.SWAP_CARD: "Remove a card to Search (5) its deck",
}
_STEP_NAMES = [one.name.lower() for one in _MEANINGS]
_AMOUNTS = {
    **dict.fromkeys((Do.GOLD, Do.MATERIALS, Do.VALUABLES), (-99, 99)),
    **dict.fromkeys((Do.MORALE, Do.MOVE), (-9, 9)),
    **dict.fromkeys((Do.SEARCH, Do.LOOK), (1, LONGEST_SEARCH)),
    **dict.fromkeys((Do.DRAW, Do.TOKEN), (1, 5)),
    Do.EXPERIENCE: (1, 12),
    Do.DELIVER: (1, 99),
    Do.ROLL: (1, 2),
}
_SWITCHES = ("stacked", "optional", "any_spell")  # which may be left out


def _usage(do: Do) -> str:
    return ":".join([do.name.lower(), *(name.upper() for name in do.fields)])


STEP_GLOSSARY = {
    _usage(do): meaning + (" ({} to {})".format(*_AMOUNTS[do]) if do in _AMOUNTS else "")
    for do, meaning in _MEANINGS.items()
}


def _field_value(do: Do, name: str, word: str, scripts: Mapping[str, int], pack: Pack) -> int:
    if name in SCRIPT_FIELDS:
        return scripts[word if word in scripts else match_name(word, scripts, "script")]
    if name == "unit":
        return card_numbers(pack)[match_name(word, card_numbers(pack), "unit")]
    if name == "card":
        return card_names(pack).index(match_name(word, card_names(pack)[1:], "hero card"))
    if name in _SWITCHES:
        return int(match_name(word, ("0", "1"), f"value of {name}"))
    if terms := Task._shapes_[name].enum:
        words = [one.name.lower() for one in terms if terms is not Tier or one <= Tier.GOLD]
        return terms[match_name(word, words, name).upper()]
    return amount_in(word, *_AMOUNTS[do], do.name.lower())


def _task(text: str, scripts: Mapping[str, int], pack: Pack) -> Task:
    keyword, *words = (part.strip() for part in text.split(":"))
    do = Do[match_name(keyword, _STEP_NAMES, "step").upper()]
    if not sum(name not in _SWITCHES for name in do.fields) <= len(words) <= len(do.fields):
        raise BadInput(f"write the step {text.strip()!r} as {_usage(do)}")
    given = zip(do.fields, words, strict=False)
    task = Task(do=do, **{name: _field_value(do, name, word, scripts, pack) for name, word in given})
    if task.stacked and card_rows(pack)[task.unit].side != "bank":
        raise BadInput(f"only a bank's unit can be Stacked, and {words[0]!r} is not one")
    return task


def read_steps(text: str, scripts: Mapping[str, int], pack: Pack) -> list[Task]:
    """`scripts` has the number of each that a step can name."""
    written = [step for step in text.split(";") if step.strip()]
    if len(written) > MOST_STEPS:
        raise BadInput(f"it takes {len(written)} steps, and the limit is {MOST_STEPS}")
    tasks = [_task(step, scripts, pack) for step in written]
    for first, second in zip([Task(), *tasks], [*tasks, Task()], strict=True):
        looks = first.do == Do.LOOK
        if looks != (second.do == Do.KEEP_CARD) or (looks and first.deck != second.deck):
            raise BadInput("look and keep_card go together, in that order and for one deck")
    return tasks
