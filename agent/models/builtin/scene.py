"""Where the conversation stands, read from the request alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import takewhile
from typing import Any

from agent.config import BUILTIN_LABEL
from agent.gifts.events import BriefEdited, Undone
from agent.models.builtin.reader import in_french, language_of
from agent.models.protocol import Call, Message, Request
from agent.prompts import facts_in, without_facts
from agent.state import NOTICE
from data.catalog.product import Product
from data.money import Money
from data.text import content_hash
from tools.contract import ERROR, as_json
from tools.group.plan import Part, Plan
from tools.shopping.ask_user import MAX_OPTIONS
from tools.shopping.brief import Brief
from tools.shopping.phrases import phrase
from tools.shopping.state import Said

Json = dict[str, Any]
EDITS = (f"{NOTICE} {BriefEdited.notice}", f"{NOTICE} {Undone.notice}")


@dataclass(frozen=True)
class Exchange:
    call: Call
    result: str
    mine: bool

    @property
    def error(self) -> str | None:
        return self.result.partition("\n")[0].removeprefix(ERROR) if self.result.startswith(ERROR) else None

    @cached_property
    def data(self) -> Json:
        """The JSON in the result, which an error may have too."""
        lines = (line for line in self.result.split("\n") if line.startswith('{"'))
        return dict(json.loads(next(lines, "{}")))

    @property
    def failed(self) -> bool:
        return bool(self.error) or self.data.get("outcome") == "not run"


class Scene:
    def __init__(self, request: Request) -> None:
        self._messages = messages = without_facts(request)
        self.facts = facts_in(request)
        self.tools = [tool["name"] for tool in request.tools]
        self.brief = Brief.described(self.facts.get("brief", {}))
        self.cards: list[Json] = self.facts.get("cards", [])
        self.language = language_of(
            m.text for m in reversed(messages) if _from_shopper(m) and m.text not in EDITS
        )
        spoke = max((place for place, message in enumerate(messages) if _from_shopper(message)), default=0)
        self.edited = spoke == 0 or messages[spoke].text in EDITS
        self.said = "" if self.edited else messages[spoke].text
        self.earlier = list(_exchanges(messages[:spoke]))
        self.since = list(_exchanges(messages[spoke:]))
        today = date.fromisoformat(self.facts["today"][:10])
        in_a_row = takewhile(lambda m: _from_shopper(m) and m.text not in EDITS, messages[spoke::-1])
        self.unanswered = [Said(m.text, today, self.facts.get("answering")) for m in in_a_row][::-1]

    @cached_property
    def plan(self) -> Plan | None:
        if not (plan := self.facts.get("plan")):
            return None
        parts = tuple(
            Part(name=person["who"], brief=Brief.described(person), gift=_product(person.get("gift")))
            for person in plan["people"]
        )
        return Plan(parts=parts, currency=plan["currency"], agreed=plan["agreed"], language=self.language)

    def results(self, *tools: str) -> list[Json]:
        """What these tools have answered since the shopper spoke."""
        return [done.data for done in self.since if done.call.name in tools and not done.failed]

    def said_since(self, done: Exchange) -> list[str]:
        at = max(place for place, message in enumerate(self._messages) if message.call_id == done.call.id)
        return [message.text for message in self._messages[at:] if _from_shopper(message)]

    @property
    def withdrawn(self) -> Json | None:
        """The order whose approval card was open when the shopper typed."""
        last = self.earlier[-1] if self.earlier else None
        return json.loads(last.call.arguments) if last and last.data.get("outcome") == "withdrawn" else None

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
        given = as_json(
            {
                name: value
                for name, value in arguments.items()
                if value not in (None, [], (), "") and value is not False
            }
        )
        call = Call(id=content_hash(f"{tool} {self._messages}")[:9], name=tool, arguments=given)
        return Message(role="assistant", text=saying, calls=(call,), origin=BUILTIN_LABEL)

    def ask(self, question: str, options: list[str]) -> Message:
        return self.call("ask_user", question=question, options=[each[:80] for each in options[:MAX_OPTIONS]])


def _product(gift: Json | None) -> Product | None:
    if not gift:
        return None
    return Product(id=gift["id"], title=gift["title"], price=Money.of(gift["price"], gift["currency"]))


def _from_shopper(message: Message) -> bool:
    return message.role == "user" and (message.text in EDITS or not message.text.startswith(NOTICE))


def _exchanges(messages: tuple[Message, ...]) -> Iterator[Exchange]:
    asking = Message(role="assistant")
    for message in messages:
        asking = message if message.calls else asking
        for call in asking.calls:
            if call.id == message.call_id:
                yield Exchange(call, message.text, mine=asking.origin == BUILTIN_LABEL)
