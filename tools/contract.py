"""What a tool is, and what it gives back."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, SerializeAsAny, model_validator

from data.errors import Problem
from data.frozen import Frozen
from data.moved import moved_names
from data.tagged import Tagged, by_kind

ERROR = "Error: "
Effect = Annotated[SerializeAsAny[Tagged], by_kind()]  # what a call changed, for an agent's notes


class Refusal(Exception):
    """A call that will not be carried out. The message tells the model what to do instead."""

    def __init__(self, why: str, check: str | None = None, **data: object) -> None:
        super().__init__(why)
        self.result = Result.refused(why, check, **data)


class Unknown(Problem):
    """Approved work that may have been done. The approval stays open, to be tried again with the same key."""

    def __init__(self, why: str, makes: str = "draft") -> None:
        super().__init__(
            f"{why}, so it is unknown whether a {makes} was made. "
            f"Your approval is saved, and trying again cannot make a second {makes}."
        )


class Result(Frozen):
    text: str  # for the model
    note: str = ""  # for the timeline
    error: bool = False
    refused_by: str | None = None  # the name of a check
    effect: Effect | None = None
    ends: Literal["answer", "question", "gave_up"] | None = None
    says: str = ""  # to the person

    @classmethod
    def refused(cls, why: str, check: str | None = None, **data: object) -> "Result":
        text = ERROR + why + (f"\n{as_json(data)}" if data else "")
        return cls(text=text, note=why, error=True, refused_by=check)

    @classmethod
    def of(cls, outcome: str, why: str, **fields: Any) -> "Result":
        """For a call whose end a person decided: withdrawn, rejected, approved."""
        return cls(text=as_json({"outcome": outcome, "detail": why}), note=why, **fields)


class Proposal(Tagged):
    """What a tool asks leave to do. Nothing happens until a person approves exactly this."""

    makes: ClassVar[str] = "change"
    if_abandoned: ClassVar[str] = "It is unknown whether it was done."
    kind: str = "proposal"
    text: str | None = None
    details: dict[str, Any] | None = None
    warnings: tuple[str, ...] = ()

    def terms(self) -> str:
        return self.text or ""


class Declined(Tagged):
    kind: Literal["declined"] = "declined"


@dataclass(frozen=True)
class ToolContext:
    """What any tool may read. An agent can give its tools more."""

    conversation_id: str
    today: date
    by_model: bool = True  # or else a button or a pattern's code chose the call


class Arguments(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_means_absent(cls, values: object) -> object:
        """Strict schemas make models send null for what they leave out; weak models send ""."""
        if not isinstance(values, dict):
            return values
        return {name: value for name, value in values.items() if value not in (None, "", "null", "unknown")}


def _as_list(value: object) -> object:
    """Accept the shapes that small models give a list: JSON in a string, "a, b", or one bare entry."""
    if isinstance(value, str):
        return json.loads(value) if value.startswith("[") else [part for part in value.split(",") if part]
    return [value] if isinstance(value, dict) else value


Entry = TypeVar("Entry")
ListOf = Annotated[list[Entry], BeforeValidator(_as_list)]
A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    description: str
    arguments: type[A]
    run: Callable[[A, Any], Result | Proposal]  # also given the agent's context
    doing: str  # its label in the timeline
    useful: Callable[[Any], bool] = lambda _: True  # on offer while this holds of the agent's notes
    read_only: bool = False
    checks: tuple[str, ...] = ()  # in the order that it makes them
    # For a tool that proposes. Either may give a changed proposal, which needs a new approval.
    recheck: Callable[[Any, Any], Proposal | None] = lambda proposal, context: None
    on_approval: Callable[[str, Any, Any], Result | Proposal] | None = None  # the same key must do it once


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


__getattr__ = moved_names(__name__)
