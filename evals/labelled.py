"""First messages, each labelled with what it says."""

from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from data.errors import Problem
from data.frozen import Frozen

DEVELOPMENT = Path(__file__).parent / "requests" / "development.jsonl"
HELD_OUT = DEVELOPMENT.with_name("held-out.jsonl")
Line = TypeVar("Line", bound=Frozen)


class Labels(Frozen):
    budget_max: Decimal | None = None
    currency: str | None = None
    age: int | None = None
    relationship: str | None = None
    interests: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()


class Labelled(Frozen):
    text: str
    lang: str = "en"
    expect: Labels


def read_requests(file: Path) -> list[Labelled]:
    return read_lines(file, Labelled, '{"text": ..., "expect": {...}}')


def read_lines(file: Path, kind: type[Line], shape: str) -> list[Line]:
    try:
        lines = file.read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise Problem(f"{file} cannot be read as UTF-8 text ({type(error).__name__}).") from None
    requests = []
    for number, line in enumerate(lines, 1):
        try:
            requests += [kind.model_validate_json(line)] if line.strip() else []
        except ValidationError:
            raise Problem(f"Line {number} of {file} is not like {shape}.") from None
    if not requests:
        raise Problem(f"{file} holds no requests.")
    return requests
