"""Where the conversation stands, read from the request alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from agent.config import BUILTIN_LABEL
from agent.gifts.events import PRESSED, BriefEdited, Undone
from agent.models.protocol import Call, Message, Request
from agent.prompts import facts_in, without_facts
from agent.state import NOTICE
from data.catalog.product import Product
from data.money import DEFAULT_CURRENCY, Money
from data.numerals import numbers
from data.phrases import phrase
from data.text import content_hash
from data.vocabulary import term_in
from tools.checkout.create_checkout_draft import CHECKOUT
from tools.contract import ERROR, as_json
from tools.group.plan import Part, Plan
from tools.shopping.ask_user import MAX_OPTIONS
from tools.shopping.brief import Brief
from tools.shopping.effects import Press
from tools.shopping.grounding import NOT_SHOWN
from tools.shopping.state import Said

Json = dict[str, Any]
BY_HAND = tuple(f"{NOTICE} {notice}" for notice in (BriefEdited.notice, Undone.notice, PRESSED))
NOTING = ("update_brief", "plan_searches")
LOOK_UPS = ("get_gift_details", "check_availability")
LEAVE_AN_ORDER = (*LOOK_UPS, "read_list")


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

    @cached_property
    def arguments(self) -> Json:
        return {} if self.error else dict(json.loads(self.call.arguments or "{}"))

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
        self.earlier_cards: list[list[Json]] = self.facts.get("earlier_cards", [])
        self.known_people: list[Json] = self.facts.get("known_people", [])  # whom the latest message mentions
        self.known_names: list[str] = [each["name"] for each in self.known_people if "name" in each]
        self.known_names += [
            each["name"] for each in self.facts.get("plan", {}).get("people", ()) if "name" in each
        ]
        self.set_aside: list[str] = self.facts.get("plan_set_aside", [])  # its people
        others = (*self.set_aside, *self.facts.get("other_recipients", ()))
        self.known_names += [who for who in dict.fromkeys(others) if not who.islower()]
        self.language: str = self.facts.get("page_language", "en")
        spoke = max((place for place, message in enumerate(messages) if _from_shopper(message)), default=0)
        self._spoke, latest = spoke, messages[spoke].text
        self.by_hand = spoke == 0 or latest.startswith(BY_HAND)
        self.said = "" if self.by_hand else latest
        pressed = latest.partition(PRESSED)[2].partition("\n")[0] if self.by_hand else ""
        self.pressed = Press.model_validate_json(pressed) if pressed else None
        self.was_held_back = messages[-1].text.startswith(f"{NOTICE} {NOT_SHOWN}")
        self.earlier = list(_exchanges(messages[:spoke]))
        self.since = list(_exchanges(messages[spoke:]))
        self.today = date.fromisoformat(self.facts["today"][:10])
        self.unanswered = [Said(text, self.today, self.facts.get("answering")) for text in self._unanswered()]

    def _unanswered(self) -> list[str]:
        """The latest message, and any before it whose run it cut short."""
        texts: list[str] = []
        noted = {done.call.id for done in self.earlier if not done.failed and done.call.name not in LOOK_UPS}
        for message in self._messages[self._spoke :: -1]:
            is_answer = message.role == "assistant" and (not message.calls or message.calls[0].id in noted)
            if is_answer or message.text.startswith(BY_HAND):
                break
            texts += [message.text] * _from_shopper(message)
        return texts[::-1]

    @cached_property
    def as_it_was(self) -> list[Json]:
        """The cards that the shopper had before them, though a new brief may since have withdrawn some."""
        is_short = any(each.get("cards_withdrawn") for each in self.results(*NOTING))
        is_short |= bool(self.pressed and self.pressed.wish == "reject")
        cards: list[Json] = self.earlier_cards[0] if is_short and self.earlier_cards else self.cards
        return cards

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

    @cached_property
    def noted(self) -> Json:
        """What has been written into the brief since the shopper spoke."""
        return next(
            (done.arguments for done in self.since if done.call.name in NOTING and not done.failed), {}
        )

    def said_since(self, done: Exchange) -> list[str]:
        return [message.text for message in self._after(done) if _from_shopper(message)]

    @cached_property
    def last_list_change(self) -> Json:
        """Its arguments, if it is the last thing that was done."""
        return (
            self.earlier[-1].arguments if self.earlier and self.earlier[-1].call.name == "update_list" else {}
        )

    @cached_property
    def orders(self) -> list[Exchange]:
        return [done for done in self.earlier if done.call.name == CHECKOUT and not done.failed]

    @cached_property
    def withdrawn(self) -> Json | None:
        """The order whose approval card was open when the shopper typed, or when a question interrupted it."""
        aside = ("ask_user", *LEAVE_AN_ORDER)
        last = next((done for done in reversed(self.earlier) if done.call.name not in aside), None)
        if not (last and last.data.get("outcome") == "withdrawn"):
            return None
        is_dropped = any(m.role == "assistant" and not m.calls for m in self._after(last, until=self._spoke))
        return None if is_dropped else last.arguments

    @cached_property
    def asked(self) -> Json | None:
        """The question that the shopper is answering."""
        last = self.earlier[-1] if self.earlier else None
        is_open = last and last.call.name == "ask_user" and len(self._after(last, until=self._spoke)) == 1
        return last.arguments if last and is_open else None

    @cached_property
    def replies(self) -> list[str]:
        """What was said to the shopper since these cards were shown, and of which gifts: the latest first."""
        texts = []
        for message in reversed(self._messages[: self._spoke]):
            if any(call.name == "present_gifts" for call in message.calls):
                break
            if message.role == "assistant":
                texts.append(message.text)
                texts += [call.arguments for call in message.calls if call.name in ("ask_user", CHECKOUT)]
        return texts

    @cached_property
    def in_focus(self) -> list[Json]:
        """What "it" and "those" mean: the gifts last ordered or spoken of."""
        for reply in self.replies:
            places = {
                min(found): card
                for card in self.as_it_was
                if (
                    found := [
                        at for name in (card["title"], f'"{card["id"]}"') if (at := reply.find(name)) >= 0
                    ]
                )
            }
            if places:
                return [places[at] for at in sorted(places)]
        return self.as_it_was if len(self.as_it_was) == 1 else []

    @cached_property
    def advised(self) -> list[Json]:
        """The card that the last reply picked out, if it did."""
        advice = "".join(self.replies[:1]).partition(self.words("my_pick").partition("{")[0])[2]
        return [card for card in self.as_it_was if advice.startswith(self.name(card))]

    def _after(self, done: Exchange, until: int | None = None) -> tuple[Message, ...]:
        at = max(place for place, message in enumerate(self._messages) if message.call_id == done.call.id)
        return self._messages[at:until]

    def price(self, gift: Json) -> Money:
        """In the shopper's currency, which comes last where two are given."""
        number = numbers(gift["price"])[-1]
        currency = self.brief.currency if "≈" in gift["price"] else number.currency
        return Money.of(number.value, currency or DEFAULT_CURRENCY)

    def name(self, gift: Json) -> str:
        """With its number, while it is on show."""
        ids = [card["id"] for card in self.as_it_was]
        if gift["id"] not in ids:
            return str(gift["title"])
        return str(self.words("card", title=gift["title"], place=ids.index(gift["id"]) + 1))

    def words(self, key: str, **values: object) -> Any:
        return phrase(key, self.language, **values)

    def term(self, english: str) -> str:
        return term_in(self.language, english)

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
        call = Call(id=content_hash(f"{tool} {given} {self._messages}")[:9], name=tool, arguments=given)
        return Message(role="assistant", text=saying, calls=(call,), origin=BUILTIN_LABEL)

    def tell(self, text: str) -> Message:
        """Typing withdrew any open approval card. Where nothing changed, offer it again, but open no other."""
        again = self.withdrawn if CHECKOUT in self.tools and self.earlier[-1:] == self.orders[-1:] else None
        return self.call(CHECKOUT, text, **again) if again else self.say(text)

    def ask(self, question: str, options: list[str]) -> Message:
        if "ask_user" not in self.tools:
            return self.say(question)
        return self.call(
            "ask_user", question=question, options=[each[:200] for each in options[:MAX_OPTIONS]]
        )


def _product(gift: Json | None) -> Product | None:
    if not gift:
        return None
    return Product(id=gift["id"], title=gift["title"], price=Money.of(gift["price"], gift["currency"]))


def _from_shopper(message: Message) -> bool:
    return message.role == "user" and (
        message.text.startswith(BY_HAND) or not message.text.startswith(NOTICE)
    )


def _exchanges(messages: tuple[Message, ...]) -> Iterator[Exchange]:
    asking = Message(role="assistant")
    for message in messages:
        asking = message if message.calls else asking
        for call in asking.calls:
            if call.id == message.call_id:
                yield Exchange(call, message.text, mine=asking.origin == BUILTIN_LABEL)
