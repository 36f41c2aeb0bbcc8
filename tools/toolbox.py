"""The tools as a set: their schemas, and running a call by name without ever raising."""

import json
import logging
from functools import cache
from typing import Any

from pydantic import ValidationError

from data.errors import Problem
from tools.checkout.create_checkout_draft import CREATE_CHECKOUT_DRAFT
from tools.checkout.order import Order
from tools.contract import Context, Refusal, Result, Tool
from tools.group.choose_gifts import CHOOSE_GIFTS, SEARCH_FOR
from tools.group.plan_gifts import EDIT_PLAN, PLAN_GIFTS
from tools.shopping.ask_user import ASK_USER
from tools.shopping.check_availability import CHECK_AVAILABILITY
from tools.shopping.get_gift_details import GET_GIFT_DETAILS
from tools.shopping.give_up import GIVE_UP
from tools.shopping.plan_searches import PLAN_SEARCHES
from tools.shopping.present_gifts import PRESENT_GIFTS
from tools.shopping.search_gifts import SEARCH_GIFTS
from tools.shopping.state import Shopping
from tools.shopping.update_brief import UPDATE_BRIEF

TOOLS: tuple[Tool[Any], ...] = (
    UPDATE_BRIEF,
    ASK_USER,
    SEARCH_GIFTS,
    GET_GIFT_DETAILS,
    CHECK_AVAILABILITY,
    PRESENT_GIFTS,
    CREATE_CHECKOUT_DRAFT,
    GIVE_UP,
)
# A model meets these only where a pattern offers them.
PATTERN_TOOLS: tuple[Tool[Any], ...] = (PLAN_SEARCHES, PLAN_GIFTS, EDIT_PLAN, SEARCH_FOR, CHOOSE_GIFTS)
Names = tuple[str, ...]
KEYWORDS = ("type", "description", "properties", "required", "items")


class Toolbox:
    def __init__(self, tools: tuple[Tool[Any], ...] = TOOLS) -> None:
        self.by_name = {tool.name: tool for tool in tools}
        self.everything = {tool.name: tool for tool in (*PATTERN_TOOLS, *tools)}

    def schemas(self, shopping: Shopping, only: Names | None = None) -> list[dict[str, Any]]:
        """Only the tools that make sense now: a short menu keeps a weak model on track."""
        if only is not None:
            return [schema(self.everything[name]) for name in only]
        return [schema(tool) for tool in self.by_name.values() if tool.useful(shopping)]

    def is_read_only(self, name: str) -> bool:
        return name in self.everything and self.everything[name].read_only

    def run(self, name: str, arguments: str, context: Context, only: Names | None = None) -> Result | Order:
        in_reach = only if only is not None else self.by_name if context.by_model else self.everything
        if name not in in_reach:
            names = ", ".join(offered["name"] for offered in self.schemas(context.shopping, only)) or "none"
            return Result.refused(
                f"There is no tool called {name[:60]!r}. Use one of: {names}.", "known tool"
            )
        tool = self.everything[name]
        try:
            parsed = tool.arguments.model_validate_json(arguments or "{}")
        except ValidationError as error:
            return Result.refused(f"Invalid arguments for {name}. {_explain(error, tool)}", "arguments")
        try:
            return tool.run(parsed, context)
        except Refusal as refusal:
            return Result.refused(str(refusal), refusal.check)
        except Problem:
            raise  # the database's trouble, which no model can correct
        except Exception as error:
            logging.getLogger(__name__).debug("%s failed", name, exc_info=True)
            return Result.refused(f"{name} failed ({type(error).__name__}: {error}). Try another way.")


@cache
def schema(tool: Tool[Any]) -> dict[str, Any]:
    full = tool.arguments.model_json_schema()
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": _slim(full, full.get("$defs", {})),
    }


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


def _explain(error: ValidationError, tool: Tool[Any]) -> str:
    faults = [
        f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: {fault['msg']}." for fault in error.errors()[:3]
    ]
    return f"{' '.join(faults)} Send JSON shaped like {json.dumps(_shape(schema(tool)['parameters']))}"


def _shape(node: dict[str, Any]) -> object:
    if "properties" in node:
        return {name: _shape(node["properties"][name]) for name in node.get("required", node["properties"])}
    return [_shape(node["items"])] if "items" in node else node["type"]
