"""What `for`, `in` and unpacking work on."""

from collections.abc import Callable
from enum import EnumType
from functools import reduce

from meeplegym.envs.compiler import memory
from meeplegym.envs.compiler.arithmetic import binary, compare, whole
from meeplegym.envs.compiler.failures import Unsupported
from meeplegym.envs.compiler.values import WORD_BITS, Kind, Value, constant, described, loosened
from meeplegym.envs.compiler.writer import Writer

USED_UP = (Kind.ENUMERATE, Kind.ZIP)  # one pass empties these in Python, so they cannot be kept for a second
MEMBER_BITS = 8
Advance = Callable[[], tuple[Value, Value]]


def as_sequence(value: Value) -> Value:
    """An enum stands for the tuple of its members."""
    is_enum = value.kind == Kind.STATIC and isinstance(value.detail, EnumType)
    return constant(tuple(value.detail)) if is_enum else value


def start_walk(source: Value) -> Value:
    source = as_sequence(source)
    if source.kind in USED_UP:
        return source
    if source.kind in (Kind.RANGE, Kind.MEMBERS):
        return Value(Kind.WALK, items=(source.items[0], source))
    if source.kind == Kind.ARRAY or (source.kind == Kind.TUPLE and source.items):
        return Value(Kind.WALK, items=(constant(0), source))
    raise Unsupported(f"a loop cannot run over {described(source)}")


def under_way(walk: Value) -> Value:
    """The pattern of a walk at any turn of its loop."""
    if walk.kind == Kind.ZIP:
        return walk._replace(items=tuple(map(under_way, walk.items)))
    cursor, rest = walk.items
    return walk._replace(items=(loosened(cursor), under_way(rest) if walk.kind == Kind.ENUMERATE else rest))


def _step_range(writer: Writer, cursor: Value, source: Value) -> tuple[str, Advance]:
    start, stop, step = source.items
    rising = compare(writer, ">", step, constant(0))
    below, above = (Value(Kind.BOOL, compare(writer, symbol, cursor, stop)) for symbol in "<>")

    def advance() -> tuple[Value, Value]:
        bits = max(start.bits, stop.bits)
        if step.constant in (1, -1) or max(bits, step.bits) < WORD_BITS:
            following = writer.let(f"add nsw {cursor.typed}, {step.operand}")
        else:
            following = writer.outside("i64", "llvm.sadd.sat.i64", cursor.typed, step.typed)
        return cursor._replace(bits=bits), Value(Kind.INT, following)

    return writer.select(rising, below, above).operand, advance


def _step_source(writer: Writer, cursor: Value, source: Value) -> tuple[str, Advance]:
    """Whether an item is left, and how to get it and the next cursor."""
    if source.kind == Kind.RANGE:
        return _step_range(writer, cursor, source)

    def next_member() -> tuple[Value, Value]:
        lowest = writer.outside("i64", "llvm.cttz.i64", cursor.typed, "i1 true")
        rest = writer.let(f"and {cursor.typed}, {writer.let(f'sub {cursor.typed}, 1')}")
        return Value(Kind.INT, lowest, bits=MEMBER_BITS), Value(Kind.INT, rest)

    def next_item() -> tuple[Value, Value]:
        following = Value(Kind.INT, writer.let(f"add nuw nsw {cursor.typed}, 1"))
        if source.kind == Kind.TUPLE:
            return memory.tuple_item(writer, source.items, cursor), following
        place = memory.unchecked_place(writer, source, cursor)
        return memory.read(writer, source.detail, place), following

    if source.kind == Kind.MEMBERS:
        return compare(writer, "!=", cursor, constant(0)), next_member
    length = constant(len(source.items)) if source.kind == Kind.TUPLE else source.items[1]
    return compare(writer, "<", cursor, length), next_item


def step_walk(writer: Writer, walk: Value) -> tuple[str, Advance]:
    """Whether an item is left, and how to get it and the walk that remains."""
    if walk.kind == Kind.WALK:
        more, advance_cursor = _step_source(writer, *walk.items)

        def advance() -> tuple[Value, Value]:
            item, cursor = advance_cursor()
            return item, walk._replace(items=(cursor, walk.items[1]))

        return more, advance
    inner = [step_walk(writer, item) for item in (walk.items if walk.kind == Kind.ZIP else walk.items[1:])]

    def advance_all() -> tuple[Value, Value]:
        items, walks = zip(*(advance_one() for _, advance_one in inner), strict=True)
        if walk.kind == Kind.ENUMERATE:
            count = walk.items[0]._replace(bits=walk.detail)
            items, walks = (count, *items), (whole(writer, binary(writer, "+", count, constant(1))), *walks)
        return Value(Kind.TUPLE, items=items, detail=tuple), walk._replace(items=walks)

    return reduce(lambda so_far, step: writer.logic("and", so_far, step[0]), inner, "true"), advance_all


def contains(writer: Writer, collection: Value, wanted: Value) -> str:
    if collection.kind == Kind.RANGE and collection.items[2].constant == 1:
        wanted, (start, stop, _) = whole(writer, wanted), collection.items
        return writer.logic("and", compare(writer, "<=", start, wanted), compare(writer, "<", wanted, stop))
    if collection.kind == Kind.STATIC and isinstance(collection.detail, frozenset):
        collection = constant(tuple(sorted(collection.detail, key=repr)))
    if collection.kind != Kind.TUPLE:
        raise Unsupported(f"`in` takes a tuple or a range with a step of 1, not {described(collection)}")
    found = "false"
    for item in collection.items:  # as tuples, since that is how Python compares here
        pair = (Value(Kind.TUPLE, items=(value,), detail=tuple) for value in (wanted, item))
        found = writer.logic("or", found, compare(writer, "==", *pair))
    return found


def unpacked(value: Value, count: int) -> tuple[Value, ...]:
    if value.kind != Kind.TUPLE or len(value.items) != count:
        raise Unsupported(f"{described(value)} cannot be unpacked into {count}")
    return value.items
