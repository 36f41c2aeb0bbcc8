"""Where things were in earlier releases, so that programs written against those keep working."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any


def _into(old: str, new: str, modules: str) -> dict[str, str]:
    return {f"{old}.{module}": f"{new}.{module}" for module in modules.split()}


# A package takes its modules with it, unless they are listed themselves.
MODULES = {
    **_into("agent", "agent.store", "conversations forks lease log runner"),
    **_into("agent", "agent.views", "inspection otlp replay spans telemetry timeline traces"),
    **_into("agent", "agent.models", "replies"),
    "agent.models.planner": "agent.models.builtin",
    **_into("agent.models.planner", "agent.models.builtin.hearing", "pointing wishes"),
    **_into("agent.models.planner", "agent.models.builtin.replying", "options"),
    "agent.models.planner.answers": "agent.models.builtin.replying.questions",
    "agent.models.planner.shop": "agent.models.builtin.replying.searching",
    **_into("tools", "tools.shopping", "ask_user check_availability get_gift_details give_up plan_searches"),
    **_into("tools", "tools.shopping", "present_gifts search_gifts update_brief"),
    **_into("tools", "tools.shopping", "brief effects fit grounding people picking"),
    "tools.phrases": "data.phrases",
    **_into("tools", "tools.group", "choose_gifts plan plan_changes plan_gifts"),
    **_into("tools", "agent.models.builtin", "plan_words reader"),
    "tools.reader.numerals": "data.numerals",
    "tools.reader.words": "data.vocabulary",
    **_into("tools", "tools.checkout", "create_checkout_draft order"),
    "evals.demos": "demos",
    **_into("ui", "ui.commands", "catalog_command demo_command eval_command export_command"),
    **_into("ui", "ui.commands", "demo_terminal doctor script terminal"),
}
# Names that left a module which is still there.
NAMES = {
    **_into(
        "agent.actions",
        "agent.gifts.buttons",
        "choose choose_option edit_brief edit_order edit_plan go_ahead",
    ),
    **_into("agent.actions", "tools.checkout.order", "ABANDONED"),
    **_into("agent.events", "agent.gifts.events", "BriefEdited Remembered"),
    "agent.events.Timed": "agent.events.Event",
    **_into("agent.models.builtin.hearing.telling", "agent.models.builtin.hearing.exclusions", "IMPLIED"),
    **_into("agent.models.builtin.hearing.telling", "agent.models.builtin.hearing.facts", "sought"),
    **_into("agent.models.builtin.hearing.telling", "agent.models.builtin.hearing.preferences", "OPPOSITES"),
    **_into("agent.prompts", "agent.gifts.instructions", "INSTRUCTIONS"),
    **_into("agent.state", "agent.gifts.events", "BRIEF_EDITED"),
    **_into("agent.state", "tools.checkout.create_checkout_draft", "CHECKOUT"),
    **_into("tools.contract", "tools.shopping.context", "Context"),
    **_into("tools.shopping", "tools.shopping.state", "MAX_QUESTIONS Said Shopping"),
    **_into("tools.toolbox", "agent.gifts.domain", "PATTERN_TOOLS TOOLS"),
}


def moved_names(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`."""

    def find(name: str) -> Any:
        if not (new := NAMES.get(f"{module}.{name}")):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return resolve_name(":".join(new.rsplit(".", 1)))

    return find


def default_domain() -> Any:
    """0.1 had one agent, so its programs make a state, a log or a toolbox without saying whose."""
    return resolve_name("agent.gifts.domain:GIFTS")


class _Aliases(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        old = max((old for old in MODULES if f"{name}.".startswith(f"{old}.")), key=len, default=None)
        return ModuleSpec(name, self, loader_state=MODULES[old] + name.removeprefix(old)) if old else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)  # the same one, not a copy


sys.meta_path.insert(0, _Aliases())
