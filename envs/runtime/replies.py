"""Finding the move in a reply as a language model writes it. Where two readings are possible, it takes neither."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from meeplegym.envs.core.data import Action
from meeplegym.envs.io.errors import BadInput, find_name, quoted
from meeplegym.envs.runtime.view import View

MOST_CHARACTERS = 1_000_000
_READ_CHARACTERS = 20_000  # from the end, where the answer is
_THOUGHT_OPENS, _THOUGHT_CLOSES = (
    re.compile(rf"(?i)<{mark}(?:think|thinking|thought|reasoning)>") for mark in ("", "/")
)
_TYPOGRAPHY = str.maketrans(
    {
        "\u2018": "'",
        "\u2019": "'",
        "\u201c": '"',
        "\u201d": '"',
        "\u00ab": '"',
        "\u00bb": '"',
        "\u00a0": " ",
        "\uff1a": ":",
    }
    | dict.fromkeys("\u2010\u2011\u2212", "-")
    | dict.fromkeys("\u2013\u2014", " - ")
)
# Each of these becomes a line that begins "Action:".
_WRAPPED = (
    r"<(?:answer|action|move)>\s*(?P<move>[^<>]{0,300}?)\s*</(?:answer|action|move)>",
    r"\\boxed\{(?:\\\w+\{)?(?P<move>[^{}]{0,300})\}+",
    r"""["'](?:action|move|answer)["']\s*:\s*["'](?P<move>[^"\n]{0,300}?)["']\s*(?=[,}]|$)""",
)
_DECORATION = re.compile(r"""[*`"$\[\]{}\\]|(?<!\w)['_]+|['_]+(?!\w)""")
_LINE_START = re.compile(r"^(?:[#>\s]+|[-\u2022]\s+|\d+[.)]\s+)*")
_LABEL = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?:so|thus|therefore|ok|okay),? )?(?:(?:my|the) )?"
    r"(?P<final>final |corrected |revised |updated |(?=correction:))?"
    r"(?:(?:chosen|selected|best) )?"
    r"(?:action|move|answer|choice|decision|correction)\s*(?:[:=]|->|- |is\b:?|$)\s*"
)
_COMMITMENT = re.compile(
    r"(?:^|(?<=[.!;,:] )|\b(?:so|therefore|thus) )"
    r"(?:i(?:'ll| will|'m going to| am going to)?|let's|let me|let us) "
    r"(?:(?:now|just|therefore|simply) )?(?:(?:choose|pick|play|select|take|go with|go for|decide|opt)(?: to)?:? )?"
    r"(?:the (?:action|move):? )?"
)
# What may follow a move's name. Anything else may be the rest of another move's, which is not legal.
_NAME_ENDS = re.compile(
    r"\s*$|[.!]+(?:\s|$)|\s*[|(;]|\s+- |"
    r",?\s+(?:because|since|as|so|which|now|here|again|instead|this turn|to (?:keep|avoid|be|get|win))\b"
)
_DOUBT = re.compile(
    r"\?|n't\b|~~|\b(?:not|never|no|avoid\w*|reject\w*|if|unless|or|either|maybe|perhaps|might|would|could|but|"
    r"however|then|later|next|afterwards?|bad|worse|worst|wrong|mistake|risky|illegal|example|opponent)\b"
)
_SECOND_THOUGHTS = re.compile(
    r"\b(?:wait|actually|correction|instead|oops|sorry|meant|scratch that|second thoughts?|change[ds]? my mind|no,)"
)
_WORD = re.compile(r"(?<!\w)[+-](?=\d)|[^\W_]+")
_GAP = r"(?:[^\w\n+-]|_|(?<=\w)-|-(?!\d)){1,4}"


class Unreadable(BadInput):
    """A reply that names no one legal move. Its message says why, in words that the model can act on."""


@lru_cache(4096)
def _pattern(name: str) -> re.Pattern[str]:
    """A name in any letter case and with any marks between its words."""
    words = _WORD.findall(name.lower()) or [name]
    joined = "".join(re.escape(word) + ("" if word in "+-" else _GAP) for word in words[:-1]) + re.escape(words[-1])
    return re.compile(rf"(?<![\w+-]){joined}(?!\w)\)?")


@dataclass(frozen=True)
class _Claim:
    """A line on which the reply gives an answer."""

    line: int
    words: str
    final: bool = False


def _lines(reply: str) -> list[str]:
    answer = _THOUGHT_CLOSES.split(reply)[-1]
    if _THOUGHT_OPENS.search(answer):
        raise Unreadable("the reply ends before its reasoning does")
    text = answer[-_READ_CHARACTERS:].translate(_TYPOGRAPHY).lower()
    for wrapping in _WRAPPED:
        text = re.sub(wrapping, r"\naction: \g<move>\n", text, flags=re.MULTILINE)
    kept = (line for line in text.splitlines() if not re.fullmatch(r"\s*```\w*\s*", line))
    lines = (" ".join(_LINE_START.sub("", _DECORATION.sub("", line)).split()) for line in kept)
    return [line for line in lines if re.search(r"\w", line)]


class _Reader:
    def __init__(self, legal: Sequence[Action], lines: list[str]) -> None:
        self._legal, self._lines = legal, lines

    def _opening(self, words: str) -> tuple[Action, str] | None:
        """The move whose whole name these words begin with, and what follows it."""
        for action in self._legal:
            if words.rstrip(".!") == action.name.lower():
                return action, ""
        found = [(match.end(), action) for action in self._legal if (match := _pattern(action.name).match(words))]
        end = max((end for end, _ in found), default=0)
        longest = [action for one, action in found if one == end]
        return (longest[0], words[end:]) if len(longest) == 1 and _NAME_ENDS.match(words, end) else None

    def _others_in(self, text: str, chosen: Action, passed_over: bool = False) -> bool:
        """Whether the text names another move. With `passed_over`, one after "than" or "over" does not count."""
        spans = [match.span() for match in _pattern(chosen.name).finditer(text)]
        others = (match for one in self._legal if one is not chosen for match in _pattern(one.name).finditer(text))
        others = (one for one in others if not (passed_over and text[: one.start()].endswith(("than ", "over "))))
        return any(not any(start <= one.start() and one.end() <= end for start, end in spans) for one in others)

    def _move(self, claim: _Claim) -> Action:
        """The move that a claim names, provided that nothing after it takes it back."""
        stated = _COMMITMENT.match(claim.words)
        opening = self._opening(claim.words) or self._opening(
            claim.words[stated.end() :] if stated else claim.words.removeprefix("to ")
        )
        if opening is None:
            raise Unreadable(f"{quoted(claim.words)} is not exactly one of the legal actions")
        action, rest = opening
        detail = str(action.arguments.get("detail", "")).translate(_TYPOGRAPHY).lower()
        rest = (
            ""
            if find_name(rest.strip(" |.-"), [_DECORATION.sub("", detail).strip(".")])
            else rest.removeprefix(" instead")
        )
        after = "\n".join([rest, *self._lines[claim.line + 1 :]])
        if _SECOND_THOUGHTS.search(after) or self._others_in(after, action, passed_over=True):
            raise Unreadable("the reply names more than one move, or takes its move back")
        if not re.match(r",?\s*(?:because|since|as|so)\b", rest) and _DOUBT.search(re.split(r"[.!]\s", rest)[0]):
            raise Unreadable("the reply does not commit to its move")
        return action

    def _labelled(self) -> Iterator[_Claim]:
        for number, line in enumerate(self._lines):
            for label in _LABEL.finditer(line):
                below = line[label.end() :] == "" and number + 1 < len(self._lines)
                if words := self._lines[number + 1] if below else line[label.end() :]:
                    yield _Claim(number + below, words, label["final"] is not None)

    def _spoken(self) -> Iterator[_Claim]:
        """Such as "I will hold", but not "If it fails, I will hold"."""
        for number, line in enumerate(self._lines):
            for sentence in re.finditer(r"(?:^|(?<=[.!?] ))(?:[^.!?]|[.!?](?! |$))*", line):
                for stated in _COMMITMENT.finditer(line, sentence.start(), sentence.end()):
                    clause = re.split(r"\bso\b|\btherefore\b|;", line[sentence.start() : stated.end()])
                    conditional = re.search(
                        r"\b(?:if|unless|when|once|after)\b", line[sentence.start() : stated.start()]
                    )
                    if not conditional and not _DOUBT.search(clause[-1]) and self._opening(line[stated.end() :]):
                        yield _Claim(number, line[stated.end() :])

    def _standing(self, claims: list[_Claim]) -> Action:
        """The last of several answers counts if it is marked final, corrects the others, or agrees with them."""
        last = claims[-1]
        action = self._move(last)
        for earlier in claims[:-1]:
            opening = self._opening(earlier.words)
            between = "\n".join([earlier.words, *self._lines[earlier.line + 1 : last.line + 1]])
            overruled = (last.final and not earlier.final) or _SECOND_THOUGHTS.search(between)
            if opening and opening[0] is not action and not overruled:
                raise Unreadable("the reply names more than one move")
        return action

    def _alone(self) -> _Claim | None:
        """A first or last line that is only a move, and is neither in a list of moves nor held up as a bad one."""
        lines = self._lines
        bare = {number: found[0] for number, line in enumerate(lines) if (found := self._opening(line))}
        if len({action.id for action in bare.values()}) != 1:
            return None
        last = len(lines) - 1
        if last in bare and (
            last == 0 or not (lines[-2].endswith(":") and _DOUBT.search(re.split(r"[.!?] |\bso\b", lines[-2])[-1]))
        ):
            return _Claim(last, lines[last])
        rest = "\n".join(lines[1:])
        return (
            _Claim(0, lines[0]) if 0 in bare and not (self._others_in(rest, bare[0]) or _DOUBT.search(rest)) else None
        )

    def read(self) -> Action:
        if len(self._lines) == 1 and (whole := self._opening(self._lines[0])) and not whole[1]:
            return whole[0]  # even a name that reads as a label
        if claims := list(self._labelled()):
            return self._standing(claims)
        spoken, alone = list(self._spoken()), self._alone()
        if claims := sorted([*spoken, *filter(None, [alone])], key=lambda claim: claim.line):
            return self._standing(claims)
        if len(self._lines) == 1 and len(self._lines[0]) < 60:
            raise Unreadable(f"{quoted(self._lines[0])} is not exactly one of the legal actions")
        raise Unreadable("the reply does not say which one move to play")


def read_move(reply: str, view: View) -> Action:
    """The one legal action that a reply chooses. Otherwise it raises a ValueError that says why there is none."""
    if not isinstance(reply, str):
        raise BadInput(f"a reply is text, not {type(reply).__name__}")
    if len(reply) > MOST_CHARACTERS:
        raise Unreadable(f"the reply is longer than {MOST_CHARACTERS:,} characters")
    for action in view.legal:
        if reply == action.name:
            return action
    if not (lines := _lines(reply)):
        raise Unreadable("the reply is empty")
    return _Reader(view.legal, lines).read()
