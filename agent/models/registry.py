"""Builds the chosen model, and holds the keys: in memory only, each for one address."""

from pydantic import SecretStr

from agent.config import BUILTIN, OPENAI, ModelChoice
from agent.models.protocol import Model
from data.errors import Problem
from data.settings import Settings, check_address, check_key


class Models:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._keys: dict[str, SecretStr] = {}
        self._built: dict[ModelChoice, Model] = {}
        if settings.openai_api_key:
            self._keys[settings.openai_base_url or OPENAI] = settings.openai_api_key

    def give_key(self, address: str, key: str) -> None:
        """A blank key changes nothing."""
        try:
            if secret := check_key(SecretStr(key)):
                self._keys[check_address(address)] = secret
                self._built.clear()
        except ValueError as error:
            raise Problem(f"That key was not taken: {error}.") from None

    def has_key(self, address: str) -> bool:
        return address in self._keys

    def get(self, choice: ModelChoice) -> Model:
        if choice.name == BUILTIN:
            from agent.models.builtin import Planner  # which only the gift agent can use

            return Planner(self._settings)
        # Imported here, so that the built-in planner starts without loading the SDK.
        from agent.models.chat import ChatModel
        from agent.models.responses import ResponsesModel

        if choice not in self._built:
            api = self._settings.api if choice.address == (self._settings.openai_base_url or OPENAI) else None
            kind = (
                ResponsesModel if api == "responses" or (choice.address == OPENAI and not api) else ChatModel
            )
            self._built[choice] = kind(choice, self._keys.get(choice.address), self._settings)
        return self._built[choice]
