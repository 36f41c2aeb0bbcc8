"""The chat, in a terminal."""

import re
import time
from collections.abc import Iterator

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from agent import actions
from agent.gifts import buttons
from agent.service import GiftGenius
from agent.state import State
from agent.store.conversations import shorten
from agent.store.log import Action, Log
from agent.views.timeline import Turn, last_turns
from data.errors import Problem
from tools.checkout import Unknown
from tools.checkout.order import Order
from ui.wording import GUIDED, cautions, labelled, meter, price_tag, rating_in_words, small_print

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def chat(app: GiftGenius, console: Console, name: str | None) -> None:
    app.catalog.index()
    log = app.conversations.open(name) if name else None
    console.print(
        text(f"GiftGenius, answering with: {app.model_choice(log.state if log else State()).label}", "bold")
    )
    if app.is_guided(log.state if log else State()):
        console.print(GUIDED, style="dim")
    console.print("Say who the gift is for. Ctrl-C stops a run, and Ctrl-D leaves.", style="dim")
    if log:
        follow(app, log, console)
    while True:
        try:
            typed = console.input("\n[bold]> [/]")
            if log and typed.strip() == "/remember":
                app.remember(log)
                console.print("Remembered. The web app's People page can edit or erase it.", style="dim")
                continue
            action = _action(typed, log.refresh() if log else State())
            log = log or app.conversations.create(actions.clean(typed), name)
            app.start(log, action)
            follow(app, log, console)
        except Problem as problem:
            console.print(text(str(problem), "red"))
            if isinstance(problem, Unknown):
                console.print("Type /retry, or /abandon to stop waiting for it.", style="bold")
        except (EOFError, KeyboardInterrupt):
            return


def follow(app: GiftGenius, log: Log, console: Console) -> None:
    with Live(console=console, transient=True) as live:
        while app.runner.wake(log):
            try:
                streaming = text(app.runner.streaming_text(log))
                live.update(
                    Group(*(line for turn in last_turns(log.events, 1) for line in steps(turn)), streaming)
                )
                time.sleep(0.05)
            except KeyboardInterrupt:
                log.act(actions.stop)
    for turn in last_turns(log.events, 1, app.language(log.state)):
        console.print(Group(*steps(turn), *outcome(turn, log.state)))
    if log.state.pending:
        console.print("Type /approve or /reject. Anything else withdraws the request.", style="bold")
    if log.state.status == "question":
        console.print(text(" · ".join((*log.state.shopping.options, "Skip")), "dim"))
    if log.state.run.stop and log.state.run.stop.reason == "model_error":
        console.print("Type /retry, or /builtin to continue with the built-in planner.", style="bold")


def steps(turn: Turn) -> Iterator[Text]:
    for entry in turn.entries:
        yield text(
            f"  • {entry.title}: {entry.note} ({meter(entry, turn.language)})",
            "red" if entry.failed else "dim",
        )


def outcome(turn: Turn, state: State) -> Iterator[Text]:
    if turn.changes:
        yield text(f"{' · '.join(change.text for change in turn.changes)} (/undo takes this back)", "dim")
    yield text(turn.text)
    currency = state.shopping.brief.currency
    for place, card in enumerate(turn.cards, 1):
        yield text(
            f"{place}. {card.product.shown.title}, {price_tag(card.product, currency, turn.language)}", "bold"
        )
        product = card.product
        sold = " · ".join(
            filter(
                None,
                (product.seller, rating_in_words(product, turn.language), product.seller and product.url),
            )
        )
        lines = (
            shorten(product.shown.description, 300),
            card.reason,
            sold,
            *cautions(product, turn.language),
        )
        yield text("\n".join(f"   {line}" for line in lines if line))
    if turn.cards:
        yield text(small_print([card.product for card in turn.cards], currency, turn.language), "dim")
    if state.pending and isinstance(order := state.pending.order, Order) and order.gift_note:
        yield text(labelled("gift_note", order.gift_note, turn.language))
    for draft in turn.drafts:
        yield text(
            " ".join((f"{draft.id}: {draft.order.written(draft.order.total)}.", draft.notice, *draft.links)),
            "green",
        )


def text(words: str, style: str = "") -> Text:
    """Outside text stays text: no Rich markup and no escape codes."""
    return Text(CONTROL.sub("", words), style)


def _action(typed: str, state: State) -> Action:
    request_id = state.pending.id if state.pending else ""
    commands = {
        "/approve": actions.approve(request_id),
        "/reject": actions.reject(request_id),
        "/abandon": actions.abandon,
        "/undo": buttons.undo,
        "/retry": actions.retry,
        "/builtin": actions.continue_with_builtin,
    }
    return commands.get(typed.strip().lower()) or actions.say(typed)
