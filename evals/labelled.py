"""First messages, each labelled with what it says."""

from decimal import Decimal
from pathlib import Path

from pydantic import ValidationError

from data.errors import Problem
from data.frozen import Frozen

DEVELOPMENT = Path(__file__).parent / "requests" / "development.jsonl"
HELD_OUT = DEVELOPMENT.with_name("held-out.jsonl")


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
    try:
        lines = file.read_text("utf-8").splitlines()
    except (OSError, UnicodeError) as error:
        raise Problem(f"{file} cannot be read as UTF-8 text ({type(error).__name__}).") from None
    requests = []
    for number, line in enumerate(lines, 1):
        try:
            requests += [Labelled.model_validate_json(line)] if line.strip() else []
        except ValidationError:
            raise Problem(
                f'Line {number} of {file} is not like {{"text": ..., "expect": {{...}}}}.'
            ) from None
    if not requests:
        raise Problem(f"{file} holds no requests.")
    return requests
