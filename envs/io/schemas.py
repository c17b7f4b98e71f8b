"""A field's JSON schema in words, for the tables that are generated from the code."""

from collections.abc import Mapping
from typing import Any


def allowed_values(schema: Mapping[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(allowed_values(option) for option in schema["anyOf"] if option.get("type") != "null")
    if "enum" in schema:
        return ", ".join(map(str, schema["enum"]))
    low, high = schema.get("minimum"), schema.get("maximum")
    if "exclusiveMinimum" in schema:
        return f"above {schema['exclusiveMinimum']:,}" + ("" if high is None else f", up to {high:,}")
    if low is not None:
        return f"{low:,} or more" if high is None else f"{low:,} to {high:,}"
    names = {"string": "text", "boolean": "true, false", "integer": "whole number", "array": "list"}
    return str(names.get(schema.get("type", ""), schema.get("type", "table")))


def default_text(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
