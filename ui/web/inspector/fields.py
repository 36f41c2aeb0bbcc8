"""A form made from a JSON schema. It gives back what has been filled in, each value of its own type."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

Json = dict[str, Any]
IDS = ("id", "ids", "rejected", "shortlist")


def fields(schema: Json, given: Json, ids: Sequence[str], key: str) -> Json:
    """The required and the given. The others are there for the asking."""
    properties = schema.get("properties", {})
    names = [name for name in properties if name in given or name in schema.get("required", ())]
    place, others = st.container(gap="xsmall"), [name for name in properties if name not in names]
    if others:
        names += st.multiselect(
            "More fields", others, key=f"{key}+", placeholder="More fields", label_visibility="collapsed"
        )
    with place:
        values = {
            name: _field(name, properties[name], given.get(name), ids, f"{key}.{name}") for name in names
        }
    return {name: value for name, value in values.items() if value not in (None, "", [])}


def _field(name: str, schema: Json, value: Any, ids: Sequence[str], key: str) -> Any:
    label, shared = f"`{name}`", dict[str, Any](key=key, help=schema.get("description"))
    choices = schema.get("items", schema).get("enum") or (list(ids) if name in IDS else [])
    match schema.get("type"), schema.get("items", {}).get("type"):
        case "array", "object":
            return _rows(name, schema["items"], value or [{}], ids, key)
        case "object", _:
            return fields(schema, value or {}, ids, key)
        case "array", _:
            value = [value] if isinstance(value, str) else value or []
            return st.multiselect(
                label, list(dict.fromkeys([*value, *choices])), value, accept_new_options=True, **shared
            )
        case "boolean", _:
            return st.checkbox(label, bool(value), **shared)
        case "integer", _:
            return st.number_input(label, value=value and int(value), step=1, **shared)
        case "number", _:
            return st.number_input(label, value=None if value is None else float(value), **shared)
    if choices:
        choices = list(dict.fromkeys([*filter(None, [value]), *choices]))
        return st.selectbox(label, choices, 0 if value else None, accept_new_options=True, **shared)
    return st.text_input(label, value or "", **shared)


def _rows(name: str, schema: Json, given: list[Json], ids: Sequence[str], key: str) -> list[Json]:
    rows = []
    for place in range(st.number_input(f"`{name}`: how many", 0, 12, min(len(given), 12), key=key)):
        with st.container(border=True, gap="xsmall"):
            rows.append(fields(schema, given[place] if place < len(given) else {}, ids, f"{key}.{place}"))
    return rows
