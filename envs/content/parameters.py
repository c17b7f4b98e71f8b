"""The `content` and `preset` parameters."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, GetPydanticSchema, WithJsonSchema, field_serializer, model_validator
from pydantic_core import core_schema

from meeplegym.envs.content.packs import Content, Pack
from meeplegym.envs.core.game import Rules
from meeplegym.envs.io.errors import find_name, match_name
from meeplegym.envs.io.settings import overlaid

_AS_GIVEN = GetPydanticSchema(lambda kind, handler: core_schema.any_schema())


def _is_cell(name: object) -> bool:
    head, dot, _ = str(name).partition(".")
    return bool(dot and find_name(head, ["content"]))


class ContentRules(Rules):
    """The parameters of a game with data files. A name such as "content.units.ogres.attack" sets one cell."""

    data_files: ClassVar[Content]
    content: Annotated[Pack, _AS_GIVEN, WithJsonSchema({"type": "folder"})] = Field(  # type: ignore[assignment]
        None, description="A pack of data files that add to the game's own or change them."
    )

    @classmethod
    def spelled(cls, name: object) -> str | None:
        return f"content.{str(name).partition('.')[2]}" if _is_cell(name) else super().spelled(name)

    @classmethod
    def from_given(cls, given: Mapping[str, Any], what: str = "rule") -> Self:
        if isinstance(given, Mapping) and any(map(_is_cell, given)):
            cells = [{name.partition(".")[2]: value} for name, value in given.items() if _is_cell(name)]
            others = {name: value for name, value in given.items() if not _is_cell(name)}
            given = overlaid(others, {"content": [others.get(find_name("content", others) or ""), *cells]})
        return super().from_given(given, what)

    @classmethod
    def _unstated(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """The values that the user's are laid over."""
        return {"content": cls.data_files.built_in}

    @model_validator(mode="wrap")
    @classmethod
    def _load_content(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        if not isinstance(given, Mapping):
            return validate(given)
        unstated, stated = cls._unstated(given), given.get("content")
        pack = unstated["content"] if stated is None or stated == "" else unstated["content"].changed(stated)
        rules = validate({**unstated, **given, "content": pack})
        rules.__pydantic_fields_set__ -= unstated.keys() - given.keys()
        return rules

    @field_serializer("content")
    def _changes(self, pack: Pack) -> dict[str, Any] | None:
        """Rules never hold a path, so whatever stores them carries the pack."""
        return None if pack == self._unstated(vars(self))["content"] else pack.changes


class PresetRules(ContentRules):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]]
    """The parameters of "starter" and of "challenge", `content` among them."""
    preset: Literal["starter", "standard", "challenge"] = Field(
        "standard", description="A named set of parameters and content. What you set yourself is laid over it."
    )

    @classmethod
    def _unstated(cls, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return _preset(cls, match_name(given.get("preset", "standard"), ("starter", "standard", "challenge"), "preset"))

    @classmethod
    def usual(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        return cls(preset=stored.get("preset", "standard")).model_dump(mode="json") | {"preset": "standard"}


@cache
def _preset(kind: type[PresetRules], name: str) -> Mapping[str, Any]:
    values = kind.presets.get(name, {})
    return {**values, "content": kind.data_files.built_in.changed(values.get("content"))}
