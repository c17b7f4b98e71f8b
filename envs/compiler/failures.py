"""How a rule is refused: as it is compiled, or, where only the values can tell, as it runs.

Compiled code reports a failure as its status. A negative status packs a rule's identity, a place in its bytecode
and a `Failure`. The file and line are looked up only then, so that moving a rule does not recompile it.
"""

import builtins
import ctypes
import typing
from enum import Enum
from types import CodeType

from meeplegym.envs.io.errors import BadInput

MANUAL = "docs/rules-language.md"
PYTHON_EXCEPTION = 1  # the status for an exception that Python already holds; any higher one points at a message
_IDENTITY_DIGITS, _OFFSET_BITS, _FAILURE_BITS = 9, 22, 5
_codes: dict[int, CodeType] = {}


class RuleError(BadInput, TypeError):
    """A rule that cannot be compiled."""


class Unsupported(Exception):
    """The reason for a `RuleError`, raised by code that does not know which line it is working on."""


class Failure(Enum):
    INDEX = IndexError, "index out of range"
    PART = IndexError, "part of an array is out of range"
    OVERFLOW = OverflowError, "a whole number does not fit in 64 bits"
    INEXACT = OverflowError, "a whole number beyond 2**53 needs float() to be divided with / or compared with a float"
    NOT_WHOLE = TypeError, "a float stands where a whole number is needed"
    ZERO_DIVISION = ZeroDivisionError, "division by zero"
    SHIFT = ValueError, "a shift is not by 0 to 63 bits"
    DOMAIN = ValueError, "a power or a function of math has no real, finite result"
    ZERO_STEP = ValueError, "a range has a step of 0"
    NOT_A_MEMBER = ValueError, "a number is not a member of its enum"
    TWO_NANS = ValueError, "a NaN is compared with a NaN in a tuple"
    UNASSIGNED = UnboundLocalError, "a variable is read before it has a value"
    NO_RESULT = TypeError, "a value is returned on other paths, but not on this one"


_FAILURES = list(Failure)


def _message(code: CodeType, offset: int, reason: str) -> str:
    lines = [line for start, _, line in code.co_lines() if start <= offset and line]
    line = lines[-1] if lines else code.co_firstlineno
    return f"{code.co_filename}:{line}: in the rule {code.co_name}, {reason} (see {MANUAL})"


def refusal(code: CodeType, offset: int, reason: str) -> RuleError:
    return RuleError(_message(code, offset, reason))


def failure_at(code: CodeType, offset: int, failure: Failure) -> Exception:
    kind, reason = failure.value
    return typing.cast(Exception, kind(_message(code, offset, reason)))


def _identity(digest: str) -> int:
    return int(digest[:_IDENTITY_DIGITS], 16)


def remember(digest: str, code: CodeType) -> None:
    """Let failures in the rule with this digest be traced to its source."""
    _codes[_identity(digest)] = code


def site_of(digest: str, offset: int) -> int:
    return _identity(digest) << _OFFSET_BITS | offset


def status_of(site: int, failure: Failure) -> int:
    return ~(site << _FAILURE_BITS | _FAILURES.index(failure))


def spelled(kind: type[BaseException], message: str) -> bytes:
    """What a status points at when a rule raises an exception of its own."""
    return f"{kind.__name__} {message}\0".encode()


def exception_of(status: int) -> Exception:
    if status > 0:
        name, _, message = ctypes.string_at(status).decode().partition(" ")
        return typing.cast(Exception, getattr(builtins, name)(message))
    site, number = divmod(~status, 1 << _FAILURE_BITS)
    identity, offset = divmod(site, 1 << _OFFSET_BITS)
    return failure_at(_codes[identity], offset, _FAILURES[number])
