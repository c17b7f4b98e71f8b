"""Island of Fire's story locations. The paragraphs themselves are in story.toml."""

from meeplegym.envs.games.homm3.adventure.agenda import add
from meeplegym.envs.games.homm3.adventure.state import Bet, Do, Keyword, Location, News, State, Story, Task
from meeplegym.envs.games.homm3.combat.rules.dice import FACES
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD
from meeplegym.envs.kit import Chance, announce, pick, rule

PEASANTS, OLD_WITCH, TRADERS, LEPRECHAUN, DELIVERY, YOUNG_WITCH, RECKONING = 1, 2, 3, 4, 8, 13, 23


@rule
def _first_time(story: Story, keyword: Keyword) -> bool:
    first = not story.keywords[keyword]
    story.keywords[keyword] = True
    return first


@rule
def paragraph_for(story: Story, location: Location, number: int) -> int:
    """The paragraph that replaces this visit, or 0. F5 has the only Mystical Garden in the deal."""
    if location == Location.MYSTICAL_GARDEN:
        return LEPRECHAUN
    if location == Location.WATER_WHEEL:
        return PEASANTS if _first_time(story, Keyword.WHEEL) else 0
    if location == Location.TRADING_POST:
        return DELIVERY if story.keywords[Keyword.JOB] else TRADERS if _first_time(story, Keyword.POST) else 0
    if location != Location.WITCH_HUT:
        return 0
    if story.hut_token and number == story.old_hut:
        story.hut_token = False
        return RECKONING
    if _first_time(story, Keyword.OLD_WITCH):
        story.old_hut = number
        return OLD_WITCH
    return YOUNG_WITCH if _first_time(story, Keyword.YOUNG_WITCH) else 0


@rule
def reopen_hut(state: State) -> None:
    state.story.hut_token = True
    state.fields[state.story.old_hut].used = False


@rule
def awaits_artifact(story: Story) -> bool:
    return story.keywords[Keyword.JOB] and story.artifact == NO_HERO_CARD


@rule
def deliver(state: State, seat: int, fee: int) -> None:
    """All the hero's cards form a new deck, without the job's Artifact."""
    hero = state.heroes[seat]
    while hero.hand[0] != NO_HERO_CARD:
        piles.insert(hero.deck, piles.take(hero.hand, 0))
    hero.spent = 0
    piles.reshuffle(hero)
    index = piles.find(hero.deck, state.story.artifact)
    if index >= 0:
        piles.take(hero.deck, index)
        add(state, Do.GOLD, seat, fee)
    state.story.keywords[Keyword.JOB] = False
    state.story.artifact = NO_HERO_CARD


@rule
def bet(state: State, task: Task, chance: Chance) -> None:
    first, second = pick(chance, FACES) - 1, pick(chance, FACES) - 1
    lower = min(first, second)
    won = lower > 0 if task.a == Bet.TWO_PLUSES else (lower < 0) == (task.a == Bet.ANY_MINUS)
    announce(chance, News.BET, task.seat, first, second, won)
    add(state, Do.RUN, task.seat, task.b if won else task.c)
