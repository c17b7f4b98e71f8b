import pytest
from pydantic import ValidationError

from meeplegym.envs.kit import Row, Terms, bytes_of, counts_by, scratch


class Suit(Terms):
    NONE = ""
    HEARTS = "A red suit."
    DIAMONDS = "A red suit."


def test_terms_count_from_zero_and_equal_texts_are_no_aliases():
    assert [(suit.name, suit.value) for suit in Suit] == [("NONE", 0), ("HEARTS", 1), ("DIAMONDS", 2)]
    assert Suit(2) is Suit.DIAMONDS and Suit.DIAMONDS.text == "A red suit."
    assert Suit.glossary() == {"hearts": "A red suit.", "diamonds": "A red suit."}


def test_a_row_is_frozen_and_refuses_an_unknown_column():
    class Die(Row):
        sides: int

    with pytest.raises(ValidationError, match="frozen"):
        Die(sides=6).sides = 8
    with pytest.raises(ValidationError, match="colour"):
        Die(sides=6, colour="red")


@pytest.mark.parametrize(("kind", "size"), [(counts_by(3), 3), (counts_by(Suit), 3), (counts_by(3, int), 24)])
def test_counts_have_their_length_and_width(kind, size):
    assert list(scratch(kind).counts) == [0, 0, 0]
    assert len(bytes_of(scratch(kind))) == size
