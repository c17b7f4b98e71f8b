"""Island of Fire's story locations. The paragraphs themselves are in story.toml."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules.agenda import add
from meeplegym.envs.games.homm3.adventure.state.records import State, Story
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Bet, Keyword, Location
from meeplegym.envs.games.homm3.adventure.tables.scripts import Paragraph
from meeplegym.envs.games.homm3.combat.rules.dice import FACES
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD
from meeplegym.envs.kit import Chance, announce, pick, rule


@rule
def _first_time(story: Story, keyword: Keyword) -> bool:
    first = not story.keywords[keyword]
    story.keywords[keyword] = True
    return first


@rule
def paragraph_for(story: Story, location: Location, number: int) -> int:
    """The paragraph that replaces this visit, or 0. F5 has the only Mystical Garden in the deal."""
    if location == Location.MYSTICAL_GARDEN:
        return Paragraph.LEPRECHAUN
    if location == Location.WATER_WHEEL:
        return Paragraph.PEASANTS if _first_time(story, Keyword.WHEEL) else 0
    if location == Location.TRADING_POST:
        if story.keywords[Keyword.JOB]:
            return Paragraph.DELIVERY
        return Paragraph.TRADERS if _first_time(story, Keyword.POST) else 0
    if location != Location.WITCH_HUT:
        return 0
    if story.hut_token and number == story.old_hut:
        story.hut_token = False
        return Paragraph.RECKONING
    if _first_time(story, Keyword.OLD_WITCH):
        story.old_hut = number
        return Paragraph.OLD_WITCH
    return Paragraph.YOUNG_WITCH if _first_time(story, Keyword.YOUNG_WITCH) else 0


@rule
def note(state: State, seat: int, keyword: Keyword, chance: Chance) -> None:
    announce(chance, AdventureEvent.NOTE, seat, keyword)
    state.story.keywords[keyword] = True


@rule
def reopen_hut(state: State, seat: int, chance: Chance) -> None:
    announce(chance, AdventureEvent.REOPEN_HUT, seat)
    state.story.hut_token = True
    state.fields[state.story.old_hut].used = False


@rule
def awaits_artifact(story: Story) -> bool:
    return story.keywords[Keyword.JOB] and story.artifact == NO_HERO_CARD


@rule
def deliver(state: State, seat: int, fee: int, chance: Chance) -> None:
    """All the hero's cards form a new deck, without the job's Artifact."""
    hero = state.heroes[seat]
    announce(chance, AdventureEvent.DELIVER, seat)
    while hero.hand[0] != NO_HERO_CARD:
        piles.insert(hero.deck, piles.take(hero.hand, 0))
    hero.spent = 0
    piles.reshuffle(hero)
    index = piles.find(hero.deck, state.story.artifact)
    if index >= 0:
        piles.take(hero.deck, index)
        add(state, Do.GOLD, seat).amount = fee
    state.story.keywords[Keyword.JOB] = False
    state.story.artifact = NO_HERO_CARD


@rule
def bet(state: State, task: Task, chance: Chance) -> None:
    first, second = pick(chance, FACES) - 1, pick(chance, FACES) - 1
    lower = min(first, second)
    won = lower > 0 if task.bet == Bet.TWO_PLUSES else (lower < 0) == (task.bet == Bet.ANY_MINUS)
    announce(chance, AdventureEvent.BET, task.seat, first, second, won)
    add(state, Do.RUN, task.seat).script = task.if_won if won else task.if_lost
