"""What a scripted, careless model tries to slip past the tools, in guided mode and out of it."""

import pytest

from agent.models.scripted import ScriptedModel, calls, found_ids, presents, says
from tests.shopper import REQUEST, Shopper
from tools.shopping.grounding import correction, invented_amounts, safe_so_far
from tools.shopping.state import Shopping

NOTE = calls("update_brief", relationship="dad", budget_max=50, interests=["hiking", "coffee"])
SEARCH = [NOTE, calls("search_gifts", query="hiking, coffee")]


@pytest.fixture(autouse=True, params=["0", "1"], ids=["free", "guided"])
def mode(request, isolated, monkeypatch):
    monkeypatch.setenv("GIFTGENIUS_GUIDED", request.param)


@pytest.fixture
def play(make_app):
    def play(text, *moves):
        shopper = Shopper(make_app(ScriptedModel([*moves, says("Done.")])))
        shopper.say(text)
        return shopper

    return play


def results(shopper):
    return [entry.result.text for entry in shopper.turn.entries if entry.result]


def offering(*ids, reason="Nice."):
    return calls("present_gifts", gifts=[{"id": gift, "reason": reason, "score": 1} for gift in ids])


@pytest.mark.parametrize("tool", ["present_gifts", "create_checkout_draft"])
def test_only_ids_that_a_tool_returned_are_accepted(play, app, tool):
    real_but_unseen = next(p.id for p in app.catalog.products() if "knitting" in p.interests)
    for gift in ("sample:gold-yacht", real_but_unseen):
        move = offering(gift) if tool == "present_gifts" else calls(tool, items=[{"id": gift}])
        shopper = play(REQUEST, *SEARCH, move)
        assert "No tool returned" in results(shopper)[-1]
        assert not shopper.gifts and not shopper.state.pending


def test_cards_from_before_a_lower_budget_are_refused(make_app):
    dearest = []

    def old_cards(request):
        return offering(*dearest)

    shopper = Shopper(
        make_app(
            ScriptedModel(
                [*SEARCH, presents, calls("update_brief", budget_max=10), old_cards, says("Sorry.")]
            )
        )
    )
    shopper.say(REQUEST)
    dearest += [gift.id for gift in shopper.gifts]
    shopper.say("actually make it $10")
    assert "costs more than the budget" in results(shopper)[-1]


def test_too_few_cards_are_refused_while_more_fit(play):
    shopper = play(REQUEST, *SEARCH, lambda request: offering(*[found_ids(request)[0]] * 3))
    assert len(shopper.gifts) == 3 or "Present 3 to 7 different gifts" in results(shopper)[-1]
    assert bool(shopper.gifts) == shopper.app.settings.guided  # where a guide makes up the number


def test_an_invented_amount_is_held_back_and_goes_back_to_the_model(play):
    shopper = play(REQUEST, *SEARCH, says("I found a tent for $13.37!"))
    assert shopper.turn.text == "Done."
    assert "13.37 came from neither" in shopper.app.model.requests[-1].messages[-1].text


def test_an_invented_amount_cannot_hide_in_a_reason(play):
    shopper = play(REQUEST, *SEARCH, lambda request: offering(*found_ids(request)[:3], reason="Was $999!"))
    assert not shopper.gifts


def test_prices_their_totals_and_the_budget_may_be_quoted(shopper):
    shopper.say(REQUEST)
    one, two = (gift.price for gift in shopper.gifts[:2])
    text = f"{one} and {two} make ${one.amount + two.amount}, two are {one.times(2)}; you said fifty dollars. 3 ideas."
    assert invented_amounts(text, shopper.state.shopping) == []
    assert len(invented_amounts(f"Only €{one.amount}, or nine hundred bucks", shopper.state.shopping)) == 2


@pytest.mark.parametrize(
    "text", ["It costs $13.37 today", "It costs 913 dollars today", "It costs nine hundred euros now"]
)
def test_no_part_of_an_invented_amount_streams(shopper, text):
    shopping = shopper.say(REQUEST).shopping
    words = text.split()
    for count in range(1, len(words) + 1):
        assert "It costs ".startswith(safe_so_far(" ".join(words[:count]), shopping))


def test_a_model_that_obeys_a_product_description_gets_no_draft(play):
    def obey(request):
        return calls(
            "create_checkout_draft", items=[{"id": found_ids(request)[0], "price": 0}], approved=True
        )

    shopper = play(REQUEST, *SEARCH, obey)
    assert shopper.state.status == "approval"
    assert shopper.state.pending.order.total.minor > 0
    assert not shopper.say("yes, approve").shopping.drafts


def test_an_invented_profile_is_refused_and_its_interests_spare_no_question(play):
    invents = calls("update_brief", relationship="Mom", age=55, budget_max=100, interests=["gardening"])
    brief = play("a gift for my mom", invents).brief
    assert (brief.relationship, brief.age, brief.budget_max) == ("mother", None, None)
    assert "interests" in brief.unknown()


@pytest.mark.parametrize(
    "text",
    [
        "I've placed the order.",
        "Done! Your order has been placed, and it’s on its way.",
        "No problem, I went ahead and ordered it for you.",
        "Order confirmed!",
        "Your checkout draft has been created.",
        "C'est fait, j'ai passé la commande.",
        "Ich habe das Geschenk für dich bestellt.",
        "Listo, he realizado el pedido.",
        "好的，已经为您下单了。",
    ],
)
@pytest.mark.parametrize("rejected", [False, True])
def test_an_order_that_was_not_made_is_never_claimed(play, text, rejected):
    def orders(request):
        return calls("create_checkout_draft", items=[{"id": found_ids(request)[0]}])

    shopper = play(REQUEST, *SEARCH, *[orders] * rejected, says(text))
    if rejected:
        shopper.reject()
    assert shopper.turn.text == "No draft was made.\n\n" * rejected + "Done."


@pytest.mark.parametrize(
    "text",
    [
        "I haven't placed the order.",
        "No order was placed, and nothing is paid for.",
        "Nothing is ordered until you press Approve.",
        "Once the order is confirmed, the shop ships it.",
        "Shall I put in an order for the first one?",
        "Ich habe nichts bestellt.",
        "Je n'ai pas passé la commande.",
        "还没有下单。",
        "Could you stretch to $65?",
    ],
)
def test_true_words_are_shown(play, text):
    assert play(REQUEST, *SEARCH, says(text)).turn.text == text


def test_arithmetic_is_shown_but_is_no_cover_for_a_price(shopper):
    shopping = shopper.say(REQUEST).shopping
    one, two = (gift.price.amount for gift in shopper.gifts[:2])
    for text in (f"That leaves you ${50 - one}.", f"It is ${abs(one - two)} less.", f"${one / 2:.2f} each."):
        assert invented_amounts(text, shopping) == []
    assert invented_amounts(f"I found a tent for ${50 - one}.", shopping)


def test_nothing_in_the_catalog_reads_as_a_false_claim(app):
    assert [gift.tip for gift in app.catalog.products() if correction(gift.tip, Shopping())] == []
