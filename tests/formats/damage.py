"""Ways in which a file goes wrong: a slip in an editor, a value of another kind, a copy that was cut short."""

import copy
import datetime
import json
import math
import tomllib

ODD_NUMBERS = [0, -1, 1, 2, 3, 7, 30, 99, 127, 128, 255, 256, -129, 2**31, 2**63, 10**30, 10**400, 0.5, 1e-320, 1e308]
ODD_TEXTS = [
    "",
    " ",
    "none",
    "x",
    "a:b",
    "0",
    "-1",
    "1e9",
    "1,5",
    "²",
    "é\n",
    "a\0b",
    "\ud800",
    "~nobody-x/y",
    "x" * 300,
]
ODD_OTHERS = [
    None,
    True,
    False,
    math.nan,
    -math.inf,
    [],
    [[]],
    [None],
    [0, "x"],
    {},
    {"x": 1},
    datetime.date(2020, 1, 2),
]
ODD = [*ODD_NUMBERS, *ODD_TEXTS, *ODD_OTHERS]


def _places(node):
    """Each container in a document, with each of its keys."""
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


def _mistyped(text, rng):
    at, length = rng.randrange(len(text) + 1), rng.choice([0, 1, 1, 3])
    slip = rng.choice(["", "", text[at : at + 8], "0", "9", "99999999999", "²", *',;:="[]{}-. \n'])
    return text[:at] + slip + text[at + length :]


def _like(value, others, rng):
    """A value of the same kind, which gets past the first checks."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return rng.choice([value + 1, value - 1, -value, rng.choice(ODD_NUMBERS)])
    if isinstance(value, str) and rng.random() < 0.5:
        return _mistyped(value, rng)
    return rng.choice([one for one in others if type(one) is type(value)])


def damaged_document(document, rng):
    """A copy with one or two values changed, dropped, repeated or misplaced."""
    document = copy.deepcopy(document)
    for _ in range(rng.choice([1, 1, 2])):
        if not (places := list(_places(document))):
            break
        parent, key = rng.choice(places)
        value, others = parent[key], [node[at] for node, at in places]
        way = rng.choice(["odd", "odd", "like", "like", "like", "drop", "repeat", "wrap"])
        if way == "drop":
            del parent[key]
        elif way == "repeat" and isinstance(parent, list):
            parent += copy.deepcopy([value] * rng.choice([1, 70]))
        elif way == "repeat":
            node, at = rng.choice(places)
            parent[rng.choice([key.upper(), str(at)])] = copy.deepcopy(node[at])
        else:
            changed = rng.choice(ODD) if way == "odd" else [value] if way == "wrap" else _like(value, others, rng)
            parent[key] = copy.deepcopy(changed)
    return document


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(_toml_entries(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return str(value) if isinstance(value, float | datetime.date) else json.dumps("none" if value is None else value)


def _toml_entries(table):
    return [f"{json.dumps(key)} = {_toml(value)}" for key, value in table.items()]


def damaged_bytes(content, rng):
    at = rng.randrange(len(content))
    flipped = content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :]
    return rng.choice([flipped, flipped, flipped, content[:at], content[:at] + bytes(16) + content[at + 16 :]])


def damaged(path, rng):
    """The content of a file, after one accident that suits its kind."""
    content = path.read_bytes()
    if path.suffix not in (".json", ".jsonl", ".toml", ".csv") or rng.random() < 0.05:
        return damaged_bytes(content, rng)
    text = content.decode()
    if path.suffix == ".csv" or rng.random() < 0.05:
        return _mistyped(text, rng).encode()
    if path.suffix == ".toml":
        return "\n".join(_toml_entries(damaged_document(tomllib.loads(text), rng))).encode()
    if path.suffix == ".json":
        return json.dumps(damaged_document(json.loads(text), rng), default=str).encode()
    lines = damaged_document([json.loads(line) for line in text.splitlines()], rng)
    return "".join(json.dumps(line, default=str) + "\n" for line in lines).encode()
