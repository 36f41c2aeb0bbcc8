"""The application put together. The web app, the terminal and the tests all start here."""

from concurrent.futures import wait

from agent.config import BUILTIN, LEARNER, Config, Limits, ModelChoice
from agent.events import Remembered
from agent.models.learner import Learner
from agent.models.protocol import Model
from agent.models.rationed import Rationed
from agent.models.registry import Models
from agent.state import State
from agent.store.conversations import Conversations
from agent.store.log import LOCAL, Action, Log
from agent.store.runner import Runner
from agent.workspace import Workspace
from data.catalog.embeddings import Embedder
from data.catalog.store import Catalog
from data.database import Database
from data.errors import Problem
from data.settings import Settings
from tools.checkout import Checkout
from tools.checkout.choice import open_checkout
from tools.shopping.people import People
from tools.toolbox import Toolbox


class GiftGenius:
    def __init__(self, settings: Settings, model: Model | None = None) -> None:
        """`model` stands in for whichever one the settings or a conversation choose."""
        self.settings = settings
        self.database = Database(settings)
        self.catalog = Catalog(self.database, Embedder(settings.embedding_model, settings.cache))
        self.conversations = Conversations(self.database)
        self.checkout: Checkout = open_checkout(settings, self.database)
        self.tools = Toolbox()
        self.models = Models(settings)
        self.runner = Runner(self.database, self.workspace)
        self.model = model

    def start(self, log: Log, action: Action, head_start: float = 0) -> State:
        """Record what the shopper did, and let the agent work on it in the background."""
        state = log.act(action)
        if job := self.runner.wake(log):
            wait([job], timeout=head_start)
        return state

    def play(self, log: Log, action: Action) -> State:
        """The same, waiting until it is the shopper's turn again."""
        log.act(action)
        self.runner.finish(log)
        return log.state

    def people(self, owner: str = LOCAL) -> People:
        return People(self.database, owner)

    def remember(self, log: Log) -> None:
        """The shopper's consent. It is theirs alone to give: no tool can."""
        shopping = log.refresh().shopping
        if not shopping.brief.relationship:
            raise Problem("Say who the gift is for first, so that there is someone to remember.")
        self._people_of(log).remember(shopping.brief, (draft.order for draft in shopping.drafts))
        log.act(lambda _: [Remembered()])

    def model_choice(self, state: State) -> ModelChoice:
        return state.config.model_or(self.settings)

    def host_limits(self) -> Limits:
        return Config().limits_or(self.settings)

    def _people_of(self, log: Log) -> People:
        """Experiments and imported traces remember people apart from the shopper's own."""
        return self.people(log.visitor if log.owner == LOCAL else f"{log.owner} {log.visitor}")

    def _model_for(self, log: Log) -> Model:
        choice = self.model_choice(log.state)
        if choice.name == LEARNER:
            return Learner(log.state.released.move if log.state.released else None)
        if log.visitor == LOCAL or choice.name == BUILTIN:
            return self.model or self.models.get(choice)
        hosts = self.model or self.models.get(self.model_choice(State()))  # whatever the log asks for
        return Rationed(hosts, self.database, self.settings, log.visitor) if hosts.is_llm else hosts

    def workspace(self, log: Log) -> Workspace:
        state = log.state
        limits = state.config.limits_or(self.settings)
        return Workspace(
            log=log,
            state=state,
            model=self._model_for(log),
            limits=limits if log.visitor == LOCAL else limits.within(self.host_limits()),
            tools=self.tools,
            catalog=self.catalog,
            checkout=self.checkout,
            conversations=self.conversations,
            people=self._people_of(log),
        )
