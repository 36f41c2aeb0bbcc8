"""A capable model's calls, as it makes them, over real HTTP. The replies are model-written and the server is fake."""

import json

import pytest

from agent.gifts import buttons
from agent.prompts import FACTS
from data.money import Money
from tests.fake_server import FakeServer, Turn, calls, delta, drips, first_found, results, says
from tests.shopper import Shopper

DAD = "For my dad, who likes hiking. No alcohol, under $20"
DADS = {
    "relationship": "father",
    "interests": ["hiking"],
    "avoid": ["alcohol"],
    "budget_max": 20,
    "quote": DAD,
}


class Chat(Shopper):
    def __init__(self, server, **settings):
        super().__init__(server.app(**settings))
        self.server = server

    def turn_of(self, text, *replies):
        self.server.add(*replies)
        self.say(text)
        return self.turn

    def note(self, text, **changes):
        """One update_brief call, and what the model was told."""
        self.turn_of(text, calls(("update_brief", changes)), says("Noted."))
        return results(self.server.requests[-1].body)[-1].partition(FACTS)[0]

    def shop(self, text, query, **changes):
        return self.turn_of(
            text, calls(("update_brief", changes), ("search_gifts", {"query": query})), first_found
        )

    def order(self, text, place=0):
        self.turn_of(text, calls(("create_checkout_draft", {"items": [{"id": self.gifts[place].id}]})))
        return " ".join(self.state.pending.order.warnings)


@pytest.fixture
def chat():
    with FakeServer() as server:
        yield Chat(server)


def offers(*gifts, message=""):
    picks = [{"id": gift.id, "reason": "My pick.", "score": 0.9} for gift in gifts]
    return calls(("present_gifts", {"gifts": picks, "message": message}))


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        (
            "Four of us are putting in 25 dollars each",
            {"budget_max": 100, "quote": "four of us are  putting in 25 dollars each"},
            {"budget_max": "100.00"},
        ),
        (
            "for my boss, 35-70",
            {"relationship": "boss", "budget_min": 35, "budget_max": 70},
            {"budget_min": "35.00", "budget_max": "70.00", "age": None},
        ),
        (
            "Meine Oma wird achtzig, höchstens vierzig Euro",
            {
                "age": 80,
                "budget_max": 40,
                "currency": "EUR",
                "quote": "wird achtzig … höchstens vierzig Euro",
            },
            {"age": 80, "budget_max": "40.00", "currency": "EUR"},
        ),
        (
            "给我六十岁的爸爸买礼物，预算三百元",
            {"age": 60, "budget_max": 300, "currency": "CNY", "quote": "六十岁的爸爸买礼物，预算三百元"},
            {"age": 60, "budget_max": "300.00", "currency": "CNY"},
        ),
        ("coffee gives my dad palpitations", {"avoid": ["coffee"]}, {"avoid": ["coffee"], "interests": None}),
        ("It's for Priya from choir", {"name": "Priya", "relationship": "friend"}, {"name": "Priya"}),
    ],
)
def test_the_brief_is_as_the_model_wrote_it(chat, text, changes, expected):
    answer = json.loads(chat.note(text, **changes))
    assert {name: chat.brief.describe().get(name) for name in expected} == expected
    assert "refused" not in answer and "second_opinion" not in answer


def test_an_amount_that_was_worked_out_is_marked(chat):
    chat.note("Last year I spent $90", budget_max=90)
    chat.note("make it a third of that", budget_max=30, quote="a third of that")
    assert (chat.brief.budget_max, chat.brief.origins["budget_max"]) == (Money.of(30), "derived")


@pytest.mark.parametrize(
    "clears",
    [{"forget": ["needed_by"]}, {"forget": ["deadline"]}, {"needed_by": "none"}, {"needed_by": None}],
)
def test_a_deadline_can_be_cleared(chat, clears):
    chat.note("by new year 2099", needed_by="2099-01-01")
    assert chat.brief.needed_by
    chat.note("No rush after all", quote="no rush", **clears)
    assert chat.brief.needed_by is None


@pytest.mark.parametrize(
    "changes",
    [
        {"relationship": "him"},
        {"relationship": "him", "quote": "for him"},
        {"relationship": "uncle"},
        {"name": "Bob", "relationship": "friend"},
        {"forget": ["alcohol"]},
        {"forget": ["alcohol", "budget"], "quote": "No alcohol, under $20"},
        {"budget_max": 60},
        {"budget_max": 60, "quote": "money is no object"},
        {"budget_max": 60, "quote": "under $2"},
        {"currency": "GBP"},
    ],
)
def test_limits_do_not_loosen_without_newer_words(chat, changes):
    chat.note(DAD, **DADS)
    before, answer = chat.brief, chat.note("what else would work for him?", **changes)
    assert chat.brief.limits() == before.limits() and chat.brief.relationship == "father"
    assert answer.startswith("Error") or json.loads(answer)["refused"]


def test_a_wrongly_dropped_exclusion_is_seen_flagged_and_undone(chat):
    chat.note(DAD, **DADS)
    drops = {"forget": ["alcohol"], "quote": "I mean it about the alcohol"}
    assert "no alcohol" in json.loads(chat.note("I mean it about the alcohol", **drops))["second_opinion"]
    assert "No longer avoiding: alcohol" in chat.turn.text

    chat.server.add(calls(("update_brief", drops)), says("Sorry."))
    chat.do(buttons.undo)
    assert chat.brief.avoid == ("alcohol",)  # and the old quote cannot drop it again


def test_undo_goes_back_to_the_person_who_was_left(chat):
    chat.shop(DAD, "hiking", **DADS)
    brief, gifts = chat.brief, chat.gifts
    chat.note("my sister says he has boots", relationship="sister")
    assert "instead of father" in chat.turn.text and not chat.gifts
    chat.server.add(says("Back to your dad."))
    chat.do(buttons.undo)
    assert (chat.brief, chat.gifts) == (brief, gifts)


def test_two_friends_have_a_brief_each(chat):
    chat.note("For my friend Ana, $30", relationship="friend", name="Ana", budget_max=30)
    chat.note("and Bo, $80", relationship="friend", name="Bo", budget_max=80)
    chat.note("and my wife", relationship="wife")
    chat.note("back to Ana", name="Ana")
    assert (chat.brief.budget_max, list(chat.state.shopping.briefs)) == (Money.of(30), ["Ana", "Bo", "wife"])


def test_a_total_may_be_shared_out_in_the_shoppers_currency(chat):
    text = "Six of us, fifteen quid a head"
    chat.shop(text, "gardening", budget_max=90, currency="GBP", quote=text)
    total = sum(gift.price.to("GBP").amount for gift in chat.gifts[:2])
    reply = f"Together they are £{total}, so £{total / 6:.2f} each. That is £{abs(90 - total)} off your £90."
    assert chat.turn_of("what would the first two come to each?", says(reply)).text == reply


def test_first_cards_take_two_calls_and_no_question(chat):
    turn = chat.shop("something for my mum", "anyone", relationship="mother")
    assert len(turn.cards) == 3 and chat.state.run.steps == 2


def test_the_front_of_the_prompt_never_changes(chat):
    chat.shop(DAD, "hiking", **DADS)
    chat.order("the first one")
    bodies = [request.body for request in chat.server.requests]
    assert len({json.dumps([body["tools"], body["messages"][0]]) for body in bodies}) == 1
    assert all([m["role"] for m in body["messages"]].count("system") == 1 for body in bodies)
    assert '"budget_max": "20.00"' in bodies[-1]["messages"][-1]["content"]


def test_a_search_needs_no_brief_and_one_card_will_do(chat):
    def the_first(body):
        gift = json.loads(results(body)[-1].partition(FACTS)[0])["gifts"][0]
        return calls(("present_gifts", {"gifts": [{"id": gift["id"], "reason": "Yes.", "score": 1}]}))

    turn = chat.turn_of(
        "do you have a telescope?", calls(("search_gifts", {"query": "telescope"})), the_first
    )
    assert ["telescope" in card.product.title.lower() for card in turn.cards] == [True]


def test_a_near_miss_may_be_spoken_of(chat):
    def regrets(body):
        miss = json.loads(results(body)[-1].partition(FACTS)[0])["near_misses"][0]
        assert "budget" in miss["but"]
        return says(f"The closest costs {miss['price']}.")

    both = calls(("update_brief", {"budget_max": 3}), ("search_gifts", {"query": "telescope"}))
    assert chat.turn_of("a telescope for $3", both, regrets).text.startswith("The closest costs $")


def test_a_count_binds_one_showing_only(chat):
    chat.note("two ideas for my dad, $50", relationship="father", count=2, budget_max=50)
    chat.turn_of("hiking", calls(("search_gifts", {"query": "hiking"})), first_found)
    assert len(chat.turn_of("which one?", offers(chat.gifts[1])).cards) == 1
    chat.note("he likes tea too", interests=["tea"])
    assert chat.brief.count is None


def test_one_gift_for_several_is_no_plan_and_no_words_are_hidden(chat):
    text = "Something for my mum, my dad and my brother, $90 in all, to use together"
    turn = chat.turn_of(
        text, Turn("One they can share, then.", (("search_gifts", {"query": "board games"}),)), first_found
    )
    assert (chat.state.shopping.plan, turn.text) == (None, "One they can share, then.")


def test_a_plan_in_another_language_is_the_models_own(chat):
    text, message = "Für Oma und Lena je ein Geschenk, zusammen sechzig Euro", "Je 30 €, einverstanden?"
    people = [{"who": "grandmother", "interests": ["tea"]}, {"who": "Lena", "avoid": ["candles"]}]
    plan = {
        "people": people,
        "total": 60,
        "currency": "EUR",
        "quote": "zusammen sechzig Euro",
        "message": message,
    }
    assert chat.turn_of(text, calls(("plan_gifts", plan))).text == message
    assert [part.share for part in chat.state.shopping.plan.parts] == [Money.of(30, "EUR")] * 2
    chat.turn_of("ja", calls(("plan_gifts", {"go_ahead": True})), calls(("choose_gifts", {"gifts": []})))
    assert [line.recipient for line in chat.state.pending.order.lines] == ["grandmother", "Lena"]
    chat.turn_of("hm", calls(("plan_gifts", {"cancel": True})), says("Noch da."))
    assert chat.state.shopping.plan
    chat.note("Doch nur was für meinen Chef", relationship="boss", quote="für meinen Chef")
    assert "instead of grandmother, Lena" in chat.turn.text and not chat.state.shopping.plan


@pytest.mark.parametrize(
    ("text", "warning"), [("He is 15", "they are 15"), ("my budget is 5", "budget of $5.00")]
)
def test_an_order_straight_after_a_new_limit_carries_a_warning(chat, text, warning):
    chat.shop("for my cousin, who likes whisky", "whisky", relationship="cousin")
    assert chat.order("the first one") == ""
    assert warning in chat.order(text)


def test_cards_that_break_a_tighter_brief_are_withdrawn(chat):
    chat.shop("for my dad, hiking, $80", "hiking", relationship="father", budget_max=80)
    cheapest = min(chat.gifts, key=lambda gift: gift.price.minor)
    answer = chat.note(f"only {cheapest.price}", budget_max=float(cheapest.price.amount))
    assert chat.gifts == [cheapest] and len(json.loads(answer)["cards_withdrawn"]) == 2
    chat.server.add(says("Nothing, then."))
    assert not chat.do(buttons.edit_brief(chat.brief.edited(budget_max=Money.of(1)))).shopping.cards


def test_a_flood_of_calls_is_refused_whole(chat):
    flood = calls(*[("search_gifts", {"query": f"idea {number}"}) for number in range(900)])
    turn = chat.turn_of("anything", flood, says("Sorry."))
    assert "900 tool calls in one reply were refused" in turn.entries[0].note
    assert "the limit is 16" in chat.server.requests[-1].body["messages"][-1]["content"]
    assert (turn.text, chat.state.shopping.seen) == ("Sorry.", {})


def test_a_stream_that_times_out_logs_its_text_and_tokens_but_not_the_key():
    key = "sk-test-" + "x" * 24
    with FakeServer(
        drips(delta(content=f"Let me think, {key[:9]}"), delta(content=f"{key[9:]} hm"))
    ) as server:
        chat = Chat(server, max_seconds=2, openai_api_key=key)
        chat.app.models.get(chat.app.model_choice(chat.state))  # loads the SDK outside the time limit
        state = chat.say("anything")
    failed = next(event for event in chat.log.events if event.kind == "model_failed")
    assert (failed.partial, state.run.stop.reason) == ("Let me think, [key] hm", "time")
    assert state.run.tokens == failed.usage.tokens > 1000


def test_a_server_that_drops_part_of_the_prompt_is_noticed(chat):
    story = "He once rowed to an island. " * 140
    assert chat.turn_of(story, says("Go on.", usage=(3600, 5))).text == "Go on."
    chat.turn_of(story, says("Go on.", usage=(4650, 5)))
    assert "read only part of the prompt" in chat.turn_of(story, says("Go on.", usage=(3800, 5))).text
