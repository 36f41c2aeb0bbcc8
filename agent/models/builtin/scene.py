"""Where the conversation stands, read from the request alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from agent.config import BUILTIN_LABEL
from agent.models.protocol import Call, Message, Request
from agent.prompts import facts_in
from agent.state import BRIEF_EDITED, NOTICE
from data.text import content_hash
from tools.contract import as_json
from tools.reader import in_french
from tools.shopping.phrases import phrase

Json = dict[str, Any]


@dataclass(frozen=True)
class Exchange:
    call: Call
    result: str
    mine: bool

    @property
    def failed(self) -> bool:
        return self.result.startswith(("Error:", "Not run:"))


class Scene:
    def __init__(self, request: Request) -> None:
        self._messages = messages = request.messages
        self.facts = facts_in(request)
        self.tools = [tool["name"] for tool in request.tools]
        self.brief: Json = self.facts.get("brief", {})
        self.cards: list[Json] = self.facts.get("cards", [])
        self.language: str = self.facts.get("language", "en")
        spoke = max((place for place, message in enumerate(messages) if _from_shopper(message)), default=0)
        self.edited = spoke == 0 or messages[spoke].text == BRIEF_EDITED
        self.said = "" if self.edited else messages[spoke].text
        self.earlier = list(_exchanges(messages[:spoke]))
        self.since = list(_exchanges(messages[spoke:]))

    def results(self, tool: str) -> list[Any]:
        """What the tool has answered since the shopper spoke."""
        texts = [done.result for done in self.since if done.call.name == tool and not done.failed]
        return [json.JSONDecoder().raw_decode(text)[0] if text.startswith("{") else text for text in texts]

    def said_since(self, done: Exchange) -> list[str]:
        at = max(place for place, message in enumerate(self._messages) if message.call_id == done.call.id)
        return [message.text for message in self._messages[at:] if _from_shopper(message)]

    @property
    def withdrawn(self) -> Json | None:
        """The order whose approval card was open when the shopper typed."""
        last = self.earlier[-1] if self.earlier else None
        return json.loads(last.call.arguments) if last and last.result.startswith("Not approved") else None

    @property
    def in_focus(self) -> list[str]:
        """What "it" and "those" mean: the gifts last ordered or asked about, since these cards were shown."""
        for done in reversed(self.earlier):
            if done.failed:
                continue
            arguments = json.loads(done.call.arguments)
            if done.call.name == "present_gifts":
                break
            if ids := arguments.get("ids") or arguments.get("items"):
                return [card["id"] for card in self.cards if card["id"] in as_json(ids)]
        return [self.cards[0]["id"]] if len(self.cards) == 1 else []

    def words(self, key: str, **values: object) -> Any:
        return phrase(key, self.language, **values)

    def term(self, english: str) -> str:
        return in_french(english) if self.language == "fr" else english

    def say(self, text: str) -> Message:
        return Message(role="assistant", text=text, origin=BUILTIN_LABEL)

    def call(self, tool: str, saying: str = "", /, **arguments: object) -> Message:
        given = as_json({name: value for name, value in arguments.items() if value not in (None, [], (), "")})
        call = Call(id=content_hash(repr(self._messages))[:9], name=tool, arguments=given)
        return Message(role="assistant", text=saying, calls=(call,), origin=BUILTIN_LABEL)


def _from_shopper(message: Message) -> bool:
    return message.role == "user" and (message.text == BRIEF_EDITED or not message.text.startswith(NOTICE))


def _exchanges(messages: tuple[Message, ...]) -> Iterator[Exchange]:
    asking = Message(role="assistant")
    for message in messages:
        asking = message if message.calls else asking
        for call in asking.calls:
            if call.id == message.call_id:
                yield Exchange(call, message.text, mine=asking.origin == BUILTIN_LABEL)
