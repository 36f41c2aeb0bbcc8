"""The gift app. The web pages, the terminal and the tests all start here."""

from dataclasses import replace
from datetime import date

from agent.config import BUILTIN, BUILTIN_LABEL
from agent.domain import Domain
from agent.gifts import guided
from agent.gifts.domain import GIFTS, PATTERN_TOOLS, GiftDomain
from agent.gifts.events import Remembered
from agent.models.builtin.noting import shoppers_language
from agent.models.protocol import Model
from agent.state import State
from agent.store.app import App
from agent.store.log import LOCAL, SCRATCH, Log
from agent.workspace import Workspace
from data.catalog.embeddings import shared_embedder
from data.catalog.live.shops import LiveShops
from data.catalog.store import Catalog
from data.errors import Problem
from data.settings import Settings
from tools.checkout import Checkout
from tools.checkout.choice import open_checkout
from tools.lists.book import Book
from tools.lists.keeping import with_brief
from tools.lists.reporting import as_kept, listed
from tools.shopping.context import Context
from tools.shopping.people import People, Person, Rehearsal
from tools.toolbox import Toolbox


class GiftGenius(App):
    def __init__(self, settings: Settings, model: Model | None = None) -> None:
        super().__init__(GIFTS, settings, model)
        self.catalog = Catalog(self.database, shared_embedder(settings.embedding_model, settings.cache))
        self.checkout: Checkout = open_checkout(settings, self.database)
        self.shops = LiveShops.chosen_in(settings)

    def people(self, owner: str = LOCAL) -> People:
        return People(self.database, owner)

    def remember(self, log: Log) -> None:
        """The shopper's consent. It is theirs alone to give: no tool can."""
        shopping = log.refresh().shopping
        if not shopping.brief.who:
            raise Problem("Say who the gift is for first, so that there is someone to remember.")
        context, orders = self.context(log, log.state), [draft.order for draft in shopping.drafts]
        kept: list[Person] = []

        def keep(book: Book) -> Book:
            book, person = with_brief(book, shopping.brief, orders, context.today)
            kept.append(person)
            return book

        before, after = context.the_people.change(keep)
        noted = listed(f"remember {log.state.sequence}", before, after, context)
        brief = as_kept(shopping.brief, after.recalled(kept[-1].id, context.today, None))
        log.act(lambda _: [Remembered(listed=noted.model_copy(update={"briefs": {brief.who: brief}}))])

    def workspace(self, log: Log) -> Workspace:
        workspace = super().workspace(log)
        assert isinstance(workspace.domain, GiftDomain)
        return replace(
            workspace, domain=replace(workspace.domain, book=lambda state: self._people_of(log, state).book())
        )

    def is_guided(self, state: State) -> bool:
        """The built-in planner needs no guide."""
        return state.config.guided_or(self.settings) and not self._is_planner(state)

    def language(self, state: State) -> str:
        """Of the page and of what code says: English, unless a message catalog has the shopper's."""
        return shoppers_language(state.shopping)

    def equipment(self, state: State) -> tuple[Domain, Toolbox]:
        tools = tuple(self.tools.by_name.values())
        if self.is_guided(state):
            return guided.GUIDED, Toolbox(tuple(map(guided.guide, tools)), PATTERN_TOOLS)
        return GIFTS, Toolbox(tools, PATTERN_TOOLS)

    def context(self, log: Log, state: State) -> Context:
        return Context(
            log.id,
            state.shopping,
            self.catalog,
            self.checkout,
            date.today(),
            self._people_of(log, state),
            by_model=state.caller == "model",
            language=self.language(state),
            by_llm=not self._is_planner(state),
            shops=self.shops if log.owner == LOCAL else None,  # an experiment or a trace calls no shop
            searches_shops=state.config.live_search_or(self.settings),
        )

    def _is_planner(self, state: State) -> bool:
        return self.model.label == BUILTIN_LABEL if self.model else self.model_choice(state).name == BUILTIN

    def _people_of(self, log: Log, state: State) -> People:
        """A fork, an experiment or a trace from elsewhere never writes to the real book."""
        real = self.people(log.visitor)
        if log.owner == LOCAL and state.shopping.rehearsed_from is None:
            return real
        patches = list(state.shopping.list_changes.values())[state.shopping.rehearsed_from or 0 :]
        return Rehearsal(real if log.owner in (LOCAL, SCRATCH) else None, patches)
