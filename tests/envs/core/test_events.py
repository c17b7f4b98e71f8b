import pickle
from enum import IntEnum

import pytest

from meeplegym.envs.kit import Data, Events, Named, event


class Gait(IntEnum):
    WALK = 0
    FORCED_MARCH = 3


class Army:
    motto = "Onward"

    def names(self, kind):
        return {"unit": ["archers", "knights"]}[kind]


class Event(Events):
    ROLL = event("Seat {seat} rolls {die:+}.", seat=int, die=int)
    MOVE = event("The {unit} reach {hex} by {gait:spoken}.", unit=Named("unit"), hex=("a1", "b2"), gait=Gait)
    OPEN = event("Chest {chest} opens.", chest=lambda slot: slot + 1, trapped=bool)
    LOSS = event(lambda left: f"{left} are left." if left else "All are lost.", left=int)
    CHEER = event(lambda game, times: Data(text=f"{game.motto}!" * times, loud=times > 1), times=int)


class News(Events, after=Event):
    DAWN = event("Day breaks.")
    ROLL = event(lambda: Data(kind="weather", text="It rains."))


class Rumour(Events, after=News):
    WHISPER = event("Someone whispers.")


def described(kind, *numbers):
    return Rumour.describe(int(kind), [*numbers, 0, 0, 0, 0, 0][:5], Army())


def test_each_kind_of_field_is_spelled_in_the_entries_and_the_text():
    assert described(Event.ROLL, 1, 4) == {"kind": "roll", "text": "Seat 1 rolls +4.", "seat": 1, "die": 4}
    assert described(Event.MOVE, 1, 1, 3) == {
        "kind": "move",
        "text": "The knights reach b2 by forced march.",
        "unit": "knights",
        "hex": "b2",
        "gait": "forced_march",
    }
    assert described(Event.OPEN, 0, 1).text == "Chest 1 opens."
    assert described(Event.OPEN, 0, 1).trapped is True


def test_a_function_gives_the_sentence_or_the_whole_event():
    assert described(Event.LOSS, 0) == {"kind": "loss", "text": "All are lost.", "left": 0}
    assert described(Event.CHEER, 2) == {"kind": "cheer", "text": "Onward!Onward!", "loud": True}
    assert described(News.ROLL) == {"kind": "weather", "text": "It rains."}


def test_later_events_are_numbered_after_the_earlier_ones():
    assert [*Event, *News, *Rumour] == list(range(8))
    assert described(Rumour.WHISPER).kind == "whisper"
    assert pickle.loads(pickle.dumps(News.DAWN)) is News(5)


def test_a_faulty_declaration_is_refused_where_it_stands():
    with pytest.raises(TypeError, match="declares no field 'sat'"):
        event("Seat {sat} passes.", seat=int)
    with pytest.raises(TypeError, match="up to 5 fields"):
        event("Too much.", **dict.fromkeys("abcdef", int))
    with pytest.raises(TypeError, match="none named kind"):
        event("A {kind} comes.", kind=int)
