"""Any agent, ready to run: a domain, with the database, the models and the runner that it needs."""

from concurrent.futures import wait
from datetime import date

from agent.config import BUILTIN, LEARNER, Config, Limits, ModelChoice
from agent.domain import Domain
from agent.models.learner import Learner
from agent.models.protocol import Model
from agent.models.rationed import Rationed
from agent.models.registry import Models
from agent.state import State
from agent.store.conversations import Conversations
from agent.store.log import LOCAL, Action, Log
from agent.store.runner import Runner
from agent.workspace import Workspace
from data.database import Database
from data.settings import Settings
from tools.contract import ToolContext
from tools.toolbox import Toolbox


class App:
    def __init__(self, domain: Domain, settings: Settings, model: Model | None = None) -> None:
        """`model` stands in for whichever one the settings or a conversation choose."""
        self.domain = domain
        self.settings = settings
        self.database = Database(settings)
        self.conversations = Conversations(self.database, State(domain=domain, notes=domain.blank_notes))
        self.tools = Toolbox(domain.tools)
        self.models = Models(settings)
        self.runner = Runner(self.database, self.workspace)
        self.model = model

    def start(self, log: Log, action: Action, head_start: float = 0) -> State:
        """Record what the person did, and let the agent work on it in the background."""
        state = log.act(action)
        if job := self.runner.wake(log):
            wait([job], timeout=head_start)
        return state

    def play(self, log: Log, action: Action) -> State:
        """The same, waiting until it is their turn again."""
        log.act(action)
        self.runner.finish(log)
        return log.state

    def model_choice(self, state: State) -> ModelChoice:
        return state.config.model_or(self.settings)

    def host_limits(self) -> Limits:
        return Config().limits_or(self.settings)

    def equipment(self, state: State) -> tuple[Domain, Toolbox]:
        return self.domain, self.tools

    def context(self, log: Log, state: State) -> object:
        return ToolContext(log.id, date.today(), state.caller == "model")

    def workspace(self, log: Log) -> Workspace:
        state = log.state
        limits, (domain, tools) = state.config.limits_or(self.settings), self.equipment(state)
        if log.visitor != LOCAL:
            limits = limits.within(self.host_limits())
        return Workspace(
            log, state, domain, self._model_for(log), limits, tools, self.conversations, self.context
        )

    def _model_for(self, log: Log) -> Model:
        choice = self.model_choice(log.state)
        if choice.name == LEARNER:
            return Learner(log.state.released.move if log.state.released else None)
        if log.visitor == LOCAL or choice.name == BUILTIN:
            return self.model or self.models.get(choice)
        hosts = self.model or self.models.get(Config().model_or(self.settings))  # whatever the log asks for
        return Rationed(hosts, self.database, self.settings, log.visitor) if hosts.is_llm else hosts
