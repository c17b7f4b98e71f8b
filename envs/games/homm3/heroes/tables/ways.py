"""One way to play a card: a cell of hero_cards.csv, and the effects that can go together in one."""

from dataclasses import dataclass

from meeplegym.envs.games.homm3.heroes.tables import effects
from meeplegym.envs.games.homm3.heroes.tables.effects import ANY_TIME, TIERS, Aim, Effect, Moment
from meeplegym.envs.games.homm3.tables.cells import amount_in, as_word, listed
from meeplegym.envs.kit import BadInput, match_name

E = Effect
# Each of these says something about one of those, and does nothing alone.
_NEEDS = {
    E.KEEP_SELF: (E.PAY,),  # or it could be played for ever
    E.DRAW_IF_SPELL: (E.DISCARD,),
    E.SPELL_LIMIT: (E.POWER, E.RECALL_SPELL),
    E.DOUBLE: (E.ATTACK, E.DEFENSE, E.HEALTH, E.INITIATIVE),
    E.CHAIN: (E.DAMAGE,),
    E.BLAST: (E.DAMAGE,),
    E.CLEANSE: (E.HEAL, E.HEALTH, E.MIGHT),
}
_CLASHES = ((E.KEEP_SELF, E.REMOVE_SELF), (E.CHAIN, E.BLAST), (E.KEEP_SELF, E.RECOVER_SPELL))
_NOT_ON_SPELLS = (
    *(E.KEEP_SELF, E.REMOVE_SELF, E.RECOVER_SPELL),  # a Spell is recalled from the discards
    *(one for one in E if {Moment.OPENING, Moment.EMPOWER, Moment.COUNTER} & set(one.moments)),
)
# A Spell is laid down and aimed before it is given Power, so its forms cannot differ in these.
_SETTLED_WHEN_LAID_DOWN = (*(one for one in E if one <= E.STRIP_ENEMY_MORALE), E.NON_RANGED)
_SECOND_AIMS = (E.CHAIN, E.BLAST, E.SWAP_UNITS)


def _word(effect: Effect) -> str:
    return effect.name.lower()


@dataclass(frozen=True)
class WayRow:
    amounts: dict[Effect, int]
    favourite: str  # the creatures for which it counts double
    expert: bool = False
    power: int = 0

    @property
    def timed(self) -> dict[Effect, tuple[tuple[Moment, ...], Aim]]:
        return {effect: effects.timing(effect, amount) for effect, amount in self.amounts.items() if effect.moments}

    @property
    def moments(self) -> set[Moment]:
        """When all of its effects can be played."""
        each = [set(moments) for moments, _ in self.timed.values()]
        return set.intersection(*each) if each else set(ANY_TIME)

    @property
    def aim(self) -> Aim:
        return max((aim for _, aim in self.timed.values()), default=Aim.NONE)

    @property
    def text(self) -> str:
        head = "expert: " if self.expert else f"at Power {self.power}: " if self.power else ""
        return head + ", ".join(effects.effect_text(*pair, self.favourite) for pair in self.amounts.items())


def _check_together(way: WayRow) -> None:
    for effect, others in _NEEDS.items():
        if effect in way.amounts and not way.amounts.keys() & others:
            raise BadInput(f"{_word(effect)} needs {' or '.join(map(_word, others))} beside it")
    for pair in (one for one in _CLASHES if way.amounts.keys() >= set(one)):
        raise BadInput(f"{' and '.join(map(_word, pair))} cannot go together")
    if not way.moments or len({aim for _, aim in way.timed.values()}) > 1:
        raise BadInput(
            f"{' and '.join(map(_word, way.timed))} are played at different moments or on different units, "
            "so they cannot go together: make one of them the card's other way"
        )


def read_way(text: str, expert: bool = False, power: int = 0) -> WayRow:
    """`keyword:amount;keyword`."""
    amounts: dict[Effect, int] = {}
    favourite = ""
    for keyword, _, given in (entry.partition(":") for entry in listed(text)):
        effect, given = Effect[match_name(keyword, map(_word, Effect), "card effect").upper()], given.strip()
        if effect in amounts:
            raise BadInput(f"the effect {_word(effect)} is given twice")
        if effect == E.DOUBLE:
            amounts[effect], favourite = 1, as_word(given)
        elif effects.names_a_tier(effect):
            amounts[effect] = TIERS.index(match_name(given, TIERS, f"tier for {_word(effect)}:")) + 1
        else:
            amounts[effect] = amount_in(given or "1", *effects.amount_range(effect), _word(effect))
    if not amounts:
        raise BadInput("it needs an effect, such as attack:1")
    if E.DOUBLE in amounts and not favourite:
        raise BadInput("double needs its creature, as in double:dragons")
    way = WayRow(amounts, favourite, expert, power)
    _check_together(way)
    return way


def check_spell(first: WayRow, form: WayRow) -> None:
    for effect in (one for one in _NOT_ON_SPELLS if one in form.amounts):
        raise BadInput(f"a Spell cannot have {_word(effect)}")
    if (form.moments, form.aim) != (first.moments, first.aim):
        raise BadInput("a Spell's forms are all played at the same moment, and on the same side")
    differing = [one for one in _SETTLED_WHEN_LAID_DOWN if form.amounts.get(one) != first.amounts.get(one)]
    for effect in differing + [one for one in _SECOND_AIMS if (one in form.amounts) != (one in first.amounts)]:
        raise BadInput(f"{_word(effect)} comes before a Spell gets its Power, so all of its forms must have it alike")
