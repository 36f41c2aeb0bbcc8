"""The tools as a set: their schemas, and running a call by name without ever raising."""

import logging
from functools import cache
from typing import Any

from pydantic import ValidationError

from data.errors import Problem
from data.moved import default_domain, moved_names
from tools.contract import Arguments, Proposal, Refusal, Result, Tool

Names = tuple[str, ...]
Tools = tuple[Tool[Any], ...]
KEYWORDS = ("type", "description", "enum", "properties", "required", "items")


class Toolbox:
    def __init__(self, tools: Tools | None = None, unlisted: Tools = ()) -> None:
        """A model meets an unlisted tool only where a pattern offers it."""
        tools = default_domain().tools if tools is None else tools
        self.by_name = {tool.name: tool for tool in tools}
        self.everything = {tool.name: tool for tool in (*unlisted, *tools)}

    def schemas(self, notes: object, only: Names | None = None) -> list[dict[str, Any]]:
        if only is not None:
            return [schema(self.everything[name]) for name in only]
        return [schema(tool) for tool in self.by_name.values() if tool.useful(notes)]

    def is_read_only(self, name: str) -> bool:
        return name in self.everything and self.everything[name].read_only

    def run(self, name: str, arguments: str, context: Any, only: Names | None = None) -> Result | Proposal:
        in_reach = only if only is not None else self.by_name if context.by_model else self.everything
        if name not in in_reach:
            why = f"There is no tool called {name[:60]!r}. Use one of: {', '.join(in_reach) or 'none'}."
            return Result.refused(why, "known tool")
        tool = self.everything[name]
        try:
            parsed = tool.arguments.model_validate_json(arguments or "{}")
        except ValidationError as error:
            why, shape = f"Invalid arguments for {name}. {_faults(error)}", _shape(schema(tool)["parameters"])
            return Result.refused(why, "arguments", send_json_shaped_like=shape)
        try:
            return tool.run(parsed, context)
        except Refusal as refusal:
            return refusal.result
        except Problem:
            raise  # the database's trouble, which no model can correct
        except Exception as error:
            logging.getLogger(__name__).debug("%s failed", name, exc_info=True)
            return Result.refused(f"{name} failed ({type(error).__name__}: {error}). Try another way.")


def schema(tool: Tool[Any]) -> dict[str, Any]:
    arguments: Any = tool.arguments
    return {"name": tool.name, "description": tool.description, "parameters": _parameters(arguments)}


@cache
def _parameters(arguments: type[Arguments]) -> dict[str, Any]:
    full = arguments.model_json_schema()
    full.pop("description", None)  # a class's docstring is for readers of the source
    return _slim(full, full.get("$defs", {}))


def _slim(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Plain JSON Schema that any server can read: no references, unions or bounds. Pydantic checks those."""
    node = {**node, **node.get("anyOf", [{}])[0]}
    node = {**definitions.get(node.get("$ref", "").rpartition("/")[2], {}), **node}
    slim = {key: value for key, value in node.items() if key in KEYWORDS}
    if "items" in slim:
        slim["items"] = _slim(slim["items"], definitions)
    if "properties" in slim:
        slim["properties"] = {name: _slim(child, definitions) for name, child in slim["properties"].items()}
    return slim


def _faults(error: ValidationError) -> str:
    return " ".join(
        f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: {fault['msg']}." for fault in error.errors()[:3]
    )


def _shape(node: dict[str, Any]) -> object:
    if "properties" in node:
        return {name: _shape(node["properties"][name]) for name in node.get("required", node["properties"])}
    return [_shape(node["items"])] if "items" in node else node["type"]


__getattr__ = moved_names(__name__)
