"""`giftgenius doctor`: tries each part for real, and says what to fix."""

import asyncio
from collections.abc import Callable
from datetime import date

from rich.console import Console
from sqlalchemy import text as sql

from agent.events import UserSaid
from agent.models.protocol import ModelError
from agent.prompts import build_request, facts_today
from agent.service import GiftGenius
from agent.state import State, fold
from data.catalog.live.calls import NoAnswer
from data.catalog.live.shops import Market
from data.database import DAMAGED
from data.errors import Problem
from data.money import DEFAULT_CURRENCY
from data.settings import load_settings
from tools.contract import Result
from tools.shopping.context import Context
from ui.commands.terminal import text

PROBE = "A gift for my dad, who loves hiking. Up to $50."
SHOP_PROBE = "mug"


def examine(console: Console) -> bool:
    def tell(mark: str, part: str, words: object) -> None:
        console.print(text(f"{mark:4} {part}: {words}", "red" if mark == "FAIL" else ""), soft_wrap=True)

    part = "Settings"
    try:
        settings = load_settings()
        tell("ok", part, f"data folder {settings.home}")
        part = "Database"
        app = GiftGenius(settings)
    except Problem as problem:
        tell("FAIL", part, problem)
        return False

    healthy = True
    checks: dict[str, Callable[[GiftGenius], str]] = {
        "Database": _database,
        "Search index": _search,
        "Real shops": _shops,
        "Model": _model,
    }
    for part, check in checks.items():
        try:
            tell("ok", part, check(app))
        except (Problem, ModelError) as problem:
            tell("FAIL", part, problem)
            healthy = False
    return healthy


def _database(app: GiftGenius) -> str:
    with app.database.write() as session:
        is_sqlite = app.database.engine.dialect.name == "sqlite"
        if is_sqlite and session.connection().scalar(sql("PRAGMA quick_check")) != "ok":
            raise app.database.problem(DAMAGED)
    return f"{app.database.name} is sound and up to date"


def _search(app: GiftGenius) -> str:
    index = app.catalog.index()
    index.settled.wait()
    return f"{len(index.products):,} products. {index.notice or 'Searching by keywords and meaning.'}"


def _shops(app: GiftGenius) -> str:
    if not app.shops:
        return "not tried, as GIFTGENIUS_LIVE_SEARCH is off"
    market = Market.of(DEFAULT_CURRENCY, None)
    results = app.shops.search([SHOP_PROBE], market)
    if results.trouble and not app.settings.live_search:  # nothing that is switched on is broken
        return f"off until chosen, and not working now. {NoAnswer(results.trouble)}"
    if results.trouble:
        raise NoAnswer(results.trouble)
    if products := results.found[SHOP_PROBE]:
        app.shops.look_up(products[0], None, market)
    return f"a search for “{SHOP_PROBE}” found {len(products)} in {market.currency}"


def _model(app: GiftGenius) -> str:
    state = fold(State(), UserSaid(text=PROBE))
    model, seconds = app.models.get(app.model_choice(state)), state.config.limits_or(app.settings).seconds
    domain, tools = app.equipment(state)
    request = build_request(
        state, domain.instructions, tools.schemas(state.notes), facts_today(domain.facts(state))
    )
    try:
        reply = asyncio.run(asyncio.wait_for(model.reply(request, lambda _: None), seconds))
    except TimeoutError:
        raise Problem(f"{model.label} did not answer in {seconds:g} seconds: check the server.") from None
    if not reply.message.calls:
        raise Problem(f"{model.label} answered, but called no tool: choose a model that supports tool calls.")
    call = reply.message.calls[0]
    context = Context("doctor", state.shopping, app.catalog, app.checkout, date.today())
    result = tools.run(call.name, call.arguments, context)
    refused = isinstance(result, Result) and result.error
    return (
        f"{model.label} called {call.name}{', though with a mistake that the loop would correct' * refused}"
    )
