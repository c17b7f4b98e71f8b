"""A game's rules text as HTML."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt

# The text may hold a user's own words, from a scenario or a story, so it gets no HTML, links or images.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(["link", "image", "autolink", "reference", "lheading"])
_CAPITALS = re.compile(r"^[A-Z][A-Z ,'-]{3,}$", re.MULTILINE)
_INDENTED = re.compile(r"(?<=:\n)(?:  \w.*\n?)+")
_END_OF_LIST = re.compile(r"^((?:- |\d+\. ).*\n)(?=[A-Z])", re.MULTILINE)


@lru_cache(maxsize=8)
def rules_html(text: str) -> str:
    """It is Markdown that must also read as plain text, so capitals make a heading, and indented lines a list."""
    text = _CAPITALS.sub(lambda line: f"## {line[0].capitalize()}", text)
    text = _INDENTED.sub(lambda lines: re.sub(r"(?m)^ ", "-", lines[0]), text)
    html: str = _MARKDOWN.render(_END_OF_LIST.sub(r"\1\n", text))
    return html
