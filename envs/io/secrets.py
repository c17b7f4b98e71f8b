"""Keeping keys and passwords out of results, pages and messages."""

import os
import re
from collections.abc import Mapping

from meeplegym.envs.io.errors import snake_case

HIDDEN = "***"
_SHORTEST = 6  # hiding every occurrence of anything shorter would garble ordinary text
_SHORTEST_KEY = 16  # `sort_key=hp` is no secret
_SECRET_NAME = re.compile(
    r"(.*[_.-])?((api|access|auth)[_-]?(key|token)|passw(or)?d|credentials?|authorization)|.*secret.*"
)
_KEY_NAME = re.compile(r"(.*[_.-])?(key|token|auth)")
_ASSIGNMENT = re.compile(r"([A-Za-z][\w.-]{0,80})=(?=([^\s,&'\")]+))")
_SHAPES = re.compile(r"(?<=://)[^/\s@]+(?=@)|(?<=Bearer )[\w.~+/=-]{8,}|\b(?:sk-|hf_|gsk_|AIza)[\w-]{16,}")
_known: set[str] = set()


def is_secret(name: str, value: object) -> bool:
    """Such as an `api_key`, a `password` or a long `hfToken`, but not `max_tokens`."""
    name = snake_case(name)
    return bool(_SECRET_NAME.fullmatch(name) or (_KEY_NAME.fullmatch(name) and len(str(value)) >= _SHORTEST_KEY))


def remember_secrets(options: Mapping[str, object]) -> None:
    """From now on `redacted` hides these options' secret values wherever they occur."""
    for name, value in options.items():
        if isinstance(value, Mapping):
            remember_secrets(value)
        elif isinstance(value, str) and len(value) >= _SHORTEST and is_secret(str(name), value):
            _known.add(value)


def redacted(text: str) -> str:
    """Without known secrets, those of the environment's variables, and anything that is written as one."""
    remember_secrets(os.environ)
    for secret in sorted(_known, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    for name, value in _ASSIGNMENT.findall(text):
        if is_secret(name, value):
            text = text.replace(f"{name}={value}", f"{name}={HIDDEN}")
    return _SHAPES.sub(HIDDEN, text)
