"""The turns of phrase that every game's text needs."""


def spoken(name: str) -> str:
    """An id or a member's name, as words in a sentence."""
    return name.lower().replace("_", " ")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
