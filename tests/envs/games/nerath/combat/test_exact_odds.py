"""`solve` against probabilities derived here, from the rules text, with none of the engine's code or data."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

import pytest

import meeplegym


def solved(game, **rules):
    answer = meeplegym.solve(game, rules=rules | ({"retreat": "loss"} if game == "NerathBattle" else {}))
    assert answer.value == pytest.approx(2 * answer.win_probability - 1, abs=1e-9)
    return pytest.approx(answer.win_probability, abs=1e-9)


def duel(ours, theirs):
    """One hit kills either side, both roll at once, and killing each other is a loss."""
    return ours * (1 - theirs) / (1 - (1 - ours) * (1 - theirs))


def test_a_fighter_must_survive_the_trap_and_then_win_a_duel():
    assert solved("NerathDelve", party="fighter", guardians="1d8") == 5 / 8 * duel(1 / 2, 3 / 8)
    assert solved("NerathDelve", party="fighter", guardians="1d8", house_rules=False) == duel(1 / 2, 3 / 8)


def test_a_third_level_rogue_disarms_with_three_d10_and_pierces_armor_with_a_d12():
    trapped = 3 / 8 * (1 / 2) ** 3
    assert solved("NerathDelve", party="rogue L3", guardians="1d10 armor 8") == (1 - trapped) * duel(5 / 12, 1 / 2)


def test_a_third_level_wizard_strikes_first_with_a_d10_and_two_d6():
    none = 1 / 2 * (5 / 6) ** 2
    one = none + 1 / 2 * 2 * (1 / 6) * (5 / 6)
    last_die = (1 - none) / (1 - none * 5 / 8)
    both_dice = (1 - none - one + one * 5 / 8 * last_die) / (1 - none * (5 / 8) ** 2)
    assert solved("NerathDelve", party="wizard L3", guardians="2d8") == 5 / 8 * both_dice


def test_a_fighter_s_second_hit_point_absorbs_a_trap_or_a_blow():
    wounded = duel(1 / 2, 3 / 8)
    fresh = (1 / 2 + 1 / 2 * 3 / 8 * wounded) / (1 - 1 / 2 * 5 / 8)
    assert solved("NerathDelve", party="fighter L2", guardians="1d8") == 5 / 8 * fresh + 3 / 8 * wounded


def test_a_low_roll_can_only_hit_the_guardian_with_less_armor():
    """A d10 shows 6 or 7 with 2/10, and 8 or more with 3/10. The guardians hit with 1/6 and 3/8."""
    soft_left, hard_left, unhurt = duel(5 / 10, 1 / 6), duel(3 / 10, 3 / 8), 5 / 6 * 5 / 8
    expected = unhurt * (0.2 * hard_left + 0.3 * max(soft_left, hard_left)) / (1 - 0.5 * unhurt)
    assert solved("NerathDelve", party="fighter", guardians="1d6, 1d8 armor 8", traps=False) == expected


def test_levels_give_a_fighter_nothing_on_land():
    assert solved("NerathBattle", attacker="fighter L4", defender="storm elemental") == duel(1 / 2, 3 / 8)


class Figure(NamedTuple):
    """One miniature. A guardian is a figure for each of its dice."""

    role: str
    hit_chances: tuple
    health: int = 1
    first_strike: bool = False
    level: int = 1
    wounds: int = 0


def fighter(level):
    return Figure("hero", (1 / 2,), health=level, level=level)


def priest(level):
    return Figure("priest", (3 / 8,), level=level)


SHIP = Figure("ship", (3 / 8,))


@cache
def successes(chances):
    found = Counter()
    for faces in product((0, 1), repeat=len(chances)):
        probability = 1.0
        for face, chance in zip(faces, chances, strict=True):
            probability *= chance if face else 1 - chance
        found[sum(faces)] += probability
    return list(found.items())


@cache
def after_hits(army, hits, at_sea):
    """Every army that its owner can be left with. At sea there is one ship at most, and its heroes sink with it."""
    if not hits or not army:
        sunk = at_sea and not any(one.role == "ship" for one in army)
        return {tuple(one for one in army if not (sunk and one.role in ("hero", "priest", "healer")))}
    left = set()
    for index, one in enumerate(army):
        hurt = [one._replace(wounds=one.wounds + 1)] if one.wounds + 1 < one.health else []
        left |= after_hits(tuple(sorted([*army[:index], *hurt, *army[index + 1 :]])), hits - 1, at_sea)
    return left


def best_play(attackers, defenders, *, at_sea=False, traps=()):
    """The attacker's chance by value iteration. It has one priest and one fighter at most."""
    values = defaultdict(float)

    def volley(ours, theirs, first, then):
        if not ours or not theirs:
            return float(bool(ours))
        dice = [
            tuple(p for one in army if one.first_strike == first and one.role != "healer" for p in one.hit_chances)
            for army in (ours, theirs)
        ]
        return sum(
            p
            * q
            * max(min(then(a, d) for d in after_hits(theirs, dealt, at_sea)) for a in after_hits(ours, taken, at_sea))
            for (dealt, p), (taken, q) in product(*map(successes, dice))
        )

    def next_round(ours, theirs):
        ours = tuple(sorted(one._replace(role="priest") if one.role == "healer" else one for one in ours))
        return values[ours, theirs] if ours and theirs else float(bool(ours))

    def attack(ours, theirs):
        return volley(ours, theirs, True, lambda a, d: volley(a, d, False, next_round))

    def heal(ours, theirs, level):
        def mended(one, count):
            if one.role == "priest":
                return one._replace(role="healer")
            return one._replace(wounds=max(one.wounds - count, 0)) if one.role == "hero" else one

        rolls = successes((3 / 8,) * level)
        return sum(p * attack(tuple(mended(one, count) for one in ours), theirs) for count, p in rolls)

    def start():
        rolls = traps or [(0, 1.0)]
        return sum(p * max(next_round(a, defenders) for a in after_hits(attackers, hits, at_sea)) for hits, p in rolls)

    start()
    while True:
        before = dict(values)
        for ours, theirs in before:
            options = [heal(ours, theirs, one.level) for one in ours if one.role == "priest"]
            values[ours, theirs] = max([attack(ours, theirs), *options])
        if len(values) == len(before) and max(abs(values[key] - before[key]) for key in before) < 1e-13:
            return start()


def test_a_priest_who_may_heal_a_fighter_among_traps():
    troll = (Figure("guardian", (3 / 8,)),) * 4
    expected = best_play((fighter(3), priest(3)), troll, traps=successes((3 / 8,)))
    rules = {"party": "fighter L3, priest L3", "guardians": "troll"}
    assert solved("NerathDelve", **rules) == expected
    assert meeplegym.solve("NerathDelve", rules=rules | {"priest_healing": False}).win_probability < expected - 0.005


def test_all_four_heroes_against_a_guardian_with_first_strike_and_armor():
    """Against armor 7 a d10 hits with 4/10, a d8 with 2/8, and a d6 never."""
    party = (
        fighter(2)._replace(hit_chances=(0.4,)),
        Figure("caster", (0.4,), first_strike=True),
        Figure("thief", (0.4,)),
        priest(2)._replace(hit_chances=(0.25,)),
    )
    lich, trapped = (Figure("guardian", (1 / 2,), first_strike=True),) * 3, 3 / 8 * (1 / 2) ** 2
    expected = best_play(party, lich, traps=[(0, 1 - trapped), (1, trapped)])
    assert solved("NerathDelve", party="fighter, wizard, rogue, priest", level=2, guardians="lich") == expected


def test_the_same_heroes_on_land_and_at_sea():
    on_land = best_play((fighter(1), Figure("thief", (3 / 8,))), (Figure("flier", (3 / 8,)),) * 2)
    at_sea = best_play((fighter(3), priest(2), SHIP), (Figure("flier", (3 / 8, 3 / 8)),) * 2, at_sea=True)
    heroes, fliers = "fighter L3, priest L2", "2 storm elementals"
    assert solved("NerathBattle", attacker=heroes, defender=fliers) == on_land
    assert solved("NerathBattle", attacker=f"{heroes}, warship", defender=fliers) == at_sea


def test_a_dragon_and_a_siege_engine_storm_a_castle_with_a_wizard():
    attackers = (Figure("dragon", (3 / 4,), health=2), Figure("engine", (3 / 8, 3 / 8)))
    wizard = Figure("caster", (1 / 2, 1 / 6), first_strike=True)
    expected = best_play(attackers, (Figure("castle", (3 / 4,)), wizard, Figure("engine", (3 / 8,))))
    rules = {"attacker": "dragon, siege engine", "defender": "castle, wizard L2, siege engine"}
    assert solved("NerathBattle", **rules) == expected
