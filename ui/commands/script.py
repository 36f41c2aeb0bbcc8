"""Script mode: one JSON object a line in, one out."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agent import actions
from agent.gifts import buttons
from agent.service import GiftGenius
from agent.store.log import Action, Log
from data.errors import Problem
from tools.group.plan_changes import PlanChanges
from tools.shopping.effects import Press
from ui.report import report

MAX_LINE = 100_000  # bytes


class Named(BaseModel):
    conversation: str = Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")


class Line(Named):
    model_config = ConfigDict(extra="forbid")
    say: str | None = None
    approve: str | None = None
    reject: str | None = None
    plan: PlanChanges | None = None
    press: Press | None = None
    save: str | None = None
    unsave: str | None = None
    live_search: bool | None = None
    undo: bool = False
    abandon: bool = False
    remember: bool = False


def serve(app: GiftGenius, lines: Iterable[bytes], out: TextIO) -> None:
    app.catalog.index().settled.wait()  # so that the same script gives the same answers
    for line in lines:
        if line.strip():
            print(json.dumps(respond(app, line)), file=out, flush=True)


def respond(app: GiftGenius, raw: bytes) -> dict[str, Any]:
    name: str | None = None
    log: Log | None = None
    error = None
    try:
        if len(raw) > MAX_LINE:
            raise Problem(
                f"That line is too long. The limit for a message is {actions.MAX_MESSAGE:,} characters."
            )
        raw = raw.removeprefix(b"\xef\xbb\xbf")
        name = Named.model_validate_json(raw).conversation
        log = app.conversations.open(name)
        line = Line.model_validate_json(raw)
        action = _action(line)
        if not log and line.say is None and action:
            raise Problem(f"There is no conversation called {name!r}.")
        if not log and line.say:
            log = app.conversations.create(actions.clean(line.say), name)
        if log and line.abandon:
            log.act(actions.abandon)
        if log:
            app.runner.finish(log)  # whatever a killed process left undone comes first
            if line.live_search is not None:
                app.play(log, actions.configure(live_search=line.live_search))
            if action:
                app.play(log, action)
            if line.remember:
                app.remember(log)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        error = f"That line is not valid. {'.'.join(map(str, first['loc'])) or 'JSON'}: {first['msg']}."
    except Problem as problem:
        error = str(problem)
    return report(name, log, app.model_choice(log.state).label if log else None, error)


def _action(line: Line) -> Action | None:
    given = [(actions.say, line.say), (actions.approve, line.approve), (actions.reject, line.reject)]
    chosen = [make(value) for make, value in given if value is not None]
    chosen += [buttons.edit_plan(line.plan)] if line.plan else []
    chosen += [buttons.press(line.press.wish, line.press.card)] if line.press else []
    chosen += [buttons.shortlist(id_, keep) for id_, keep in ((line.save, True), (line.unsave, False)) if id_]
    chosen += [buttons.undo] * line.undo
    if len(chosen) > 1:
        raise Problem("A line takes only one of say, approve, reject, plan, press, save, unsave and undo.")
    return chosen[0] if chosen else None
