"""What a scripted, careless model tries to slip past the tools."""

import pytest

from agent.models.scripted import ScriptedModel, calls, found_ids, presents, says
from data.money import Money
from tests.shopper import REQUEST, Shopper
from tools.shopping.grounding import invented_amounts, safe_so_far

SEARCH = [calls("update_brief"), calls("search_gifts", query="hiking, coffee")]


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


def test_an_invented_profile_is_refused_and_its_interests_are_assumptions(play):
    shopper = play(
        "a gift for my mom",
        calls("update_brief", relationship="Mom", age=55, budget_max=100, interests=["gardening"]),
        calls("search_gifts", query="gardening"),
    )
    assert (shopper.brief.relationship, shopper.brief.age, shopper.brief.budget_max) == ("mother", None, None)
    assert shopper.brief.is_assumed("interests", "gardening")
    assert "never gave the age 55" in results(shopper)[0]
    assert "Too early to search" in results(shopper)[1]


@pytest.mark.parametrize("budget", [500, 60, 180, 25])
def test_the_budget_is_the_one_that_the_shopper_gave(play, budget):
    text = "Dad is 60 and likes pens. The one I saw was $180 but I only have $50."
    assert play(text, calls("update_brief", budget_max=budget)).brief.budget_max == Money.of(50)


def test_the_shoppers_own_age_is_not_the_recipients(play):
    assert play("I'm 19 and need something for my dad", calls("update_brief", age=19)).brief.age is None


def test_the_currency_is_the_shoppers(play):
    shopper = play("for my dad, 5000 yen", calls("update_brief", budget_max="5000", currency="USD"))
    assert shopper.brief.budget_max == Money.of(5000, "JPY")


def test_likes_filed_as_dislikes_are_put_right(play):
    shopper = play("dad loves golf, no alcohol", calls("update_brief", avoid="golf", interests="alcohol"))
    assert (shopper.brief.interests, shopper.brief.avoid) == (("golf",), ("alcohol",))


def test_a_search_cannot_skip_a_new_limit(play):
    assert "update_brief first" in results(play(REQUEST, SEARCH[1]))[0]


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
        make_app(ScriptedModel([*SEARCH, presents, calls("update_brief"), old_cards, says("Sorry.")]))
    )
    shopper.say(REQUEST)
    dearest += [gift.id for gift in shopper.gifts]
    shopper.say("actually make it $10")
    assert "costs more than the budget" in results(shopper)[-1]


def test_too_few_cards_are_refused_while_more_fit(play):
    shopper = play(REQUEST, *SEARCH, lambda request: offering(*[found_ids(request)[0]] * 3))
    assert "Present 3 to 7 different gifts" in results(shopper)[-1]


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


def test_a_fourth_question_is_refused(make_app):
    moves = [calls("ask_user", question=f"Question {letter}?") for letter in "abcd"]
    shopper = Shopper(make_app(ScriptedModel([*moves, says("Fine.")])))
    shopper.say("a gift", "hm", "hm", "hm")
    assert "which is the limit" in results(shopper)[-1]
