"""How The City of Kings' heuristic spends stat points and Skill tokens."""

from meeplegym.agents.heuristics.city_of_kings.plans import Settings, spare
from meeplegym.envs.games.city_of_kings import actions
from meeplegym.envs.games.city_of_kings.rules.heroes import stat
from meeplegym.envs.games.city_of_kings.state import State
from meeplegym.envs.games.city_of_kings.tables.records import Skill, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import NOBODY, ROOT, STATS, Effect, Stat
from meeplegym.envs.kit import Values, count_bits, members, only, rule

# By Stat: the worth of its first box, and how fast later ones lose it.
_FIRST_BOX = (9.0, 10.0, 3.0, 3.0, 2.0, 3.0, 3.0, 1.0)
_FADE = (0.2, 0.2, 0.6, 0.0, 0.0, 0.5, 3.0, 1.0)
# By Effect: its worth, and what each point of its amount adds.
_EFFECT_WORTH = (0.0, 3.0, 7.0, 3.0, 3.0, 3.0, 1.0, 2.0, 3.6, 1.0, 1.6, 9.0, 9.0, 5.0)
_POINT_WORTH = (0.0, 1.2, 1.2, 1.2, 1.4, 0.9, 0.0, 2.0, 2.8, 1.2, 1.6, 0.0, 0.0, 0.0)
_USUAL_STOCK = 3  # of tokens that an Absorb skill draws on


@rule
def _skill_worth(state: State, tables: Tables, skill: Skill, options: Settings) -> float:
    """Less for one that cannot be paid for now, and for one that vies with a skill held for its space or its cost."""
    worth = _EFFECT_WORTH[skill.effect] + _POINT_WORTH[skill.effect] * (skill.amount + _USUAL_STOCK * skill.per_token)
    worth /= max(count_bits(skill.spaces), 1)
    if skill.resource != NOBODY:
        worth *= min(0.3 + 0.3 * max(spare(state, tables, skill.resource), 0), 1.5)
    for index in members(state.heroes[state.mover].skills & ~only(ROOT)):
        held = tables.sheets[state.mover].skills[index]
        if held.spaces & skill.spaces != 0 or held.effect == skill.effect:
            worth *= 0.75
        if (held.absorbs == skill.absorbs != NOBODY) or (held.resource == skill.resource != NOBODY):
            worth *= 0.75
    charges = Effect.CHARGE_ATTACK <= skill.effect <= Effect.CHARGE_SHIELD
    if (charges and not options.chelon) or (skill.absorbs != NOBODY and not options.deep_learnins):
        worth /= 10
    return worth


@rule
def _draws_on_tokens(state: State, tables: Tables) -> bool:
    for index in members(state.heroes[state.mover].skills):
        if tables.sheets[state.mover].skills[index].per_token > 0:
            return True
    return False


@rule
def rate_levels(state: State, tables: Tables, values: Values, options: Settings) -> None:
    hero = state.heroes[state.mover]
    for which in range(STATS):
        values[actions.RAISE + which] = _FIRST_BOX[which] / (1 + _FADE[which] * hero.raised[which])
    if state.site != 0 and hero.raised[Stat.WORKER_MOVE] == 0:
        values[actions.RAISE + Stat.WORKER_MOVE] = 7.5
    if options.deep_learnins and _draws_on_tokens(state, tables):
        values[actions.RAISE + Stat.ATTACK] *= 0.6  # his tokens do that work
        if stat(tables, hero, Stat.RANGE) < 2:  # within 1 there is no room for five, unless he stands on one
            values[actions.RAISE + Stat.RANGE] = 11.0
    for index, skill in enumerate(tables.sheets[state.mover].skills):
        values[actions.LEARN + index] = max(_skill_worth(state, tables, skill, options), 0.1)
