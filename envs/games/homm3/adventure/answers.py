"""What each answer does. `value` is the chosen option's, or DECLINED."""

from meeplegym.envs.games.homm3.adventure import battles, decks, map_cards, questions, tasks, tiles, town, travel
from meeplegym.envs.games.homm3.adventure.agenda import DECLINED, add, earn, level_of
from meeplegym.envs.games.homm3.adventure.map_cards import PAIR
from meeplegym.envs.games.homm3.adventure.state import FIRST_PRIVATE, Deck, Do, Foe, Price, Resource, State, Task
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.combat.rules.board import holds
from meeplegym.envs.games.homm3.combat.rules.casting import cast_at
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS
from meeplegym.envs.games.homm3.heroes.tables.cards import HAND_LIMITS, CardKind
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect
from meeplegym.envs.games.homm3.tables.units import NO_CARD
from meeplegym.envs.kit import Chance, rule

CARD_PRICE, PYRAMID_SEARCH = 1, 5


@rule
def _reroll(state: State, tables: Tables, task: Task, place: int, chance: Chance) -> None:
    """Luck is used before morale."""
    player, hero, die = state.players[task.seat], state.heroes[task.seat], tables.scripts.scripts[task.a].parent
    if hero.lucky and not holds(task.c, place):
        task.c |= 1 << place
    elif questions.has_luck(state, tables, task):
        player.treasure_luck &= die != tables.treasure_die
        player.resource_luck &= die == tables.treasure_die
    else:
        piles.change_morale(hero, task.seat, -1, chance)
    face = tasks.roll_face(tables, task.seat, die, chance)
    add(state, Do.KEEP_DIE, task.seat, task.a if place > 0 else face, face if place > 0 else task.b, task.c)


@rule
def _choose_from_hand(state: State, tables: Tables, task: Task, value: int, chance: Chance) -> None:
    do, seat = task.do, task.seat
    hero = state.heroes[seat]
    slot = piles.find(hero.hand, value % PAIR)
    if do in (Do.HAND, Do.EXCHANGE):
        piles.discard(hero, seat, slot, chance)
        add(state, do, seat, task.a + (do == Do.EXCHANGE))
    elif do in (Do.FORGET, Do.SELL):
        piles.take(hero.hand, slot)
        earn(state.players[seat], Resource.GOLD, CARD_PRICE * (do == Do.SELL))
    elif do == Do.SWAP_CARD:
        decks.remove(hero, value)
        kind = tables.combat.catalogue.cards[value].kind
        add(state, Do.SEARCH, seat, Deck.ABILITIES if kind == CardKind.EMPOWERED else int(kind), PYRAMID_SEARCH)
    elif do == Do.PLAY_NOW:
        map_cards.play(state, tables, seat, value // PAIR * HAND_SLOTS + slot, chance)
    elif do == Do.BARTER:
        add(state, Do.BARTER_FOR, seat, value)
    else:
        map_cards.barter(state, task, value)


@rule
def _choose_unit(state: State, tables: Tables, task: Task, value: int, chance: Chance) -> None:
    player, few = state.players[task.seat], tables.combat.units.cards[value % PAIR].few
    if task.do == Do.REINFORCE:
        town.buy(state, tables, task.seat, town.slot_of(player, few), value, task.b, chance)
    elif task.do == Do.WEAKEN:
        player.army[town.slot_of(player, value)].card = few
    elif task.do == Do.HIRE:
        piles.take(state.seen_units, piles.find(state.seen_units, value))
        town.buy(state, tables, task.seat, town.slot_of(player, NO_CARD), value, Price.FULL, chance)
    else:
        player.army[value // PAIR].benched = True
        add(state, Do.BENCH, task.seat)


@rule
def _choose(state: State, tables: Tables, task: Task, value: int, chance: Chance) -> None:
    do, seat = task.do, task.seat
    player = state.players[seat]
    if do == Do.KEEP_DIE and value >= questions.REROLL:
        _reroll(state, tables, task, value - questions.REROLL, chance)
    elif do in (Do.CHOICE, Do.KEEP_DIE):
        add(state, Do.RUN, seat, value)
    elif do == Do.SEARCH:
        decks.search(state, task, value)
    elif do == Do.RECOVER:
        piles.take_back(state.heroes[seat], piles.find(state.heroes[seat].discards, value))
    elif do == Do.ROTATE:
        tiles.lay(state, tables, task.a, state.tiles[task.a].face, value)
    elif do in (Do.PLACE_BANK, Do.SURVEY):
        add(state, Do.REVEAL if do == Do.SURVEY else Do.BANK_TOKEN, seat, value if do == Do.SURVEY else task.a)
    elif do in (Do.PORTAL, Do.STROLL):
        travel.put(state, seat, value, chance)
        player.moves += cast_at(tables.combat.catalogue.cards[task.a], task.b).amounts[Effect.MOVE]
    elif do == Do.GIVE:
        earn(player, value % PAIR, -1)
        earn(state.players[value // PAIR], value % PAIR, 1)
        add(state, Do.GIVE, seat)
    elif do == Do.EXTEND:
        player.moves -= 1
        battles.add_round(state, seat)
    elif do == Do.DEFEND_TOWN:
        earn(player, Resource.GOLD, -travel.TOWN_DEFENCE)
        add(state, Do.ENGAGE, 1 - seat, Foe.TOWN)
    elif do >= FIRST_PRIVATE:
        _choose_from_hand(state, tables, task, value, chance)
    else:
        _choose_unit(state, tables, task, value, chance)


@rule
def _decline(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    do, seat = task.do, task.seat
    hero = state.heroes[seat]
    if do == Do.HAND:
        hero.spent = 0
        hero.to_draw += HAND_LIMITS[level_of(state.players[seat])] - piles.size(hero.hand)
    elif do == Do.EXCHANGE:
        hero.to_draw += task.a
    elif do == Do.EXTEND:
        battles.end(state, tables, seat, False, chance)
    elif do == Do.DEFEND_TOWN:
        add(state, Do.CLAIM, 1 - seat)


@rule
def answer(state: State, tables: Tables, task: Task, value: int, chance: Chance) -> None:
    if task.do == Do.KEEP_CARD:
        decks.keep(state, tables, task, value)
    elif task.do == Do.EMPOWER:
        decks.empower(state, task, value)
    elif value == DECLINED:
        _decline(state, tables, task, chance)
    else:
        _choose(state, tables, task, value, chance)
    if task.do == Do.HIRE:
        decks.discard_units(state, tables)
    elif task.do == Do.RECOVER and task.a > 0:
        piles.reshuffle(state.heroes[task.seat])
