"""Saved scores, one file for each suite and model, and how a new run compares with them."""

import json
import re
from pathlib import Path

from pydantic import ValidationError

from agent.service import GiftGenius
from agent.state import State
from data.errors import Problem
from data.frozen import Frozen
from data.text import content_hash
from evals.scores import Scores
from tools.toolbox import schema

FOLDER = Path(__file__).parent / "baselines"


class Comparison(Frozen):
    baseline: Scores
    stale: bool
    regressed: tuple[str, ...]
    improved: tuple[str, ...]


def prompt_hash(app: GiftGenius) -> str:
    domain, tools = app.equipment(State())
    return content_hash(
        json.dumps([domain.instructions, *map(schema, tools.by_name.values())], sort_keys=True)
    )


def compare(scores: Scores, baseline: Scores) -> Comparison:
    """Task by task, so that a gain in one place cannot hide a loss in another."""
    changed = [task for task, passed in scores.passed.items() if baseline.passed.get(task, passed) != passed]
    return Comparison(
        baseline=baseline,
        stale=baseline.prompt_hash != scores.prompt_hash,
        regressed=tuple(task for task in changed if not scores.passed[task]),
        improved=tuple(task for task in changed if scores.passed[task]),
    )


def load(suite: str, model: str, pattern: str = "agent") -> Scores | None:
    file = _file(suite, model, pattern)
    try:
        return Scores.model_validate_json(file.read_bytes()) if file.exists() else None
    except (OSError, ValidationError):
        raise Problem(f"The baseline {file} cannot be read. Delete it, then run with --save.") from None


def save(scores: Scores) -> Path:
    file = _file(scores.suite, scores.model, scores.pattern)
    try:
        file.parent.mkdir(exist_ok=True)
        file.write_text(scores.model_dump_json(indent=2) + "\n", "utf-8")
    except OSError as error:
        raise Problem(f"The baseline {file} cannot be written: {error.strerror}.") from None
    return file


def _file(suite: str, model: str, pattern: str) -> Path:
    name = f"{suite}.{model}" if pattern == "agent" else f"{suite}.{model}.{pattern}"
    return FOLDER / re.sub(r"[^\w.-]+", "-", f"{name}.json")
