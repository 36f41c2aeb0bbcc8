"""What can be set for one conversation. Whatever it leaves unset comes from the settings."""

from decimal import Decimal
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field

from data.frozen import Frozen
from data.links import is_loopback
from data.settings import Address, Settings

BUILTIN = "builtin"
BUILTIN_LABEL = "Built-in planner (no LLM)"
LEARNER = "you"
LEARNER_LABEL = "You, as the model (no LLM)"
OPENAI = "https://api.openai.com/v1"
OPENAI_DEFAULT = "gpt-6-luna"
OLLAMA = "http://localhost:11434/v1"
SECONDS, LOCAL_SECONDS = 120, 600
Pattern = Literal["routed", "workflow", "agent", "plan"]


class ModelChoice(Frozen):
    name: str = Field(BUILTIN, min_length=1, max_length=200)
    address: Address = OPENAI

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.address).hostname)

    @property
    def public_label(self) -> str:
        """For visitors, who are not told the address."""
        return (
            self.label
            if self.name in (BUILTIN, LEARNER) or self.address == OPENAI
            else f"{self.name} at the host's server"
        )

    @property
    def label(self) -> str:
        if self.name == BUILTIN:
            return BUILTIN_LABEL
        if self.name == LEARNER:
            return LEARNER_LABEL
        return f"{self.name} at {'OpenAI' if self.address == OPENAI else urlsplit(self.address).netloc}"


class Limits(Frozen):
    """For one run."""

    steps: int = Field(gt=0)
    tokens: int = Field(gt=0)
    cost_usd: Decimal = Field(gt=0)
    seconds: float = Field(gt=0)
    off: frozenset[Literal["repeat", "cost"]] = frozenset()  # for demos; the other limits are the hard cap

    def within(self, most: "Limits") -> "Limits":
        return Limits(**{name: min(getattr(self, name), value) for name, value in most if name != "off"})


class Config(Frozen):
    model: ModelChoice | None = None
    limits: Limits | None = None
    instructions: str | None = None
    pattern: Pattern = "agent"
    step_mode: bool = False
    summarise: bool = True
    guided: bool | None = None
    live_search: bool | None = None

    def model_or(self, settings: Settings) -> ModelChoice:
        name = settings.model or (OPENAI_DEFAULT if settings.openai_api_key else BUILTIN)
        return self.model or ModelChoice(name=name, address=settings.openai_base_url or OPENAI)

    def guided_or(self, settings: Settings) -> bool:
        return settings.guided if self.guided is None else self.guided

    def live_search_or(self, settings: Settings) -> bool:
        """Off until the shopper or the host chooses it, and for good if the host says so."""
        if settings.live_search == "off":
            return False
        return bool(settings.live_search) if self.live_search is None else self.live_search

    def limits_or(self, settings: Settings) -> Limits:
        model = self.model_or(settings)
        seconds = LOCAL_SECONDS if model.is_local and model.name != BUILTIN else SECONDS
        return self.limits or Limits(
            steps=settings.max_steps,
            tokens=settings.max_tokens,
            cost_usd=settings.max_cost_usd,
            seconds=settings.max_seconds or seconds,
        )
