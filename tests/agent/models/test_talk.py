"""Follow-ups on the built-in planner. Tests run without embeddings, so this is its n-grams alone."""

from datetime import date

import pytest

from agent import actions
from agent.gifts import buttons
from data.errors import Problem
from data.money import Money
from tests.shopper import REQUEST
from tools.shopping.revision import MAX_INTERESTS


@pytest.fixture
def browsing(shopper):
    shopper.say(REQUEST)
    return shopper


def ordered(shopper):
    return {line.product.id: line.quantity for line in shopper.state.pending.order.lines}


def test_a_reply_says_what_changed(browsing):
    browsing.say("make it $80, and no alcohol")
    assert "No alcohol and up to $80.00 now." in browsing.turn.text


def test_undo_goes_back_a_step_at_a_time(browsing):
    first = browsing.gifts
    browsing.say("make it $20")
    second = browsing.gifts
    browsing.say("no coffee stuff", "undo")
    assert (browsing.brief.avoid, browsing.gifts) == ((), second)
    browsing.say("undo")
    assert (browsing.brief.budget_max, browsing.gifts) == (Money.of(50), first)
    assert "nothing earlier" in (browsing.say("undo") and browsing.turn.text)


def test_earlier_cards_come_back_with_their_reasons_and_lift_no_exclusion(browsing):
    first = browsing.state.shopping.cards
    browsing.say("I like none of these", "no alcohol", "go back to the earlier ones")
    assert (browsing.state.shopping.cards, browsing.brief.avoid) == (first, ("alcohol",))


def test_starting_again_forgets_the_person(browsing):
    assert browsing.say("let's start over").status == "question"
    browsing.say("my dad, who likes chess, $30")
    assert browsing.brief.interests == ("chess",)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("which one would you go for?", "I'd pick"),
        ("what is the second one made of?", "The listing for {2}"),
        ("is the first one ok for a 6-year-old?", "{1} (no. 1) is listed for ages"),
        ("how do the first and the third differ?", "difference in price"),
        ("which is the cheapest?", "The cheapest is"),
        ("can I send it back if he hates it?", "listings don't say"),
        ("does the last one need batteries?", "{5} (no. 5) doesn't say"),
        ("have I been charged?", "not been charged"),
    ],
)
def test_a_question_is_answered_and_changes_nothing(browsing, question, answer):
    before, brief = browsing.gifts, browsing.brief
    assert not browsing.say(question).pending
    assert answer.format(None, *(gift.title for gift in before)) in browsing.turn.text
    assert (browsing.gifts, browsing.brief) == (before, brief)


def test_totals_and_what_is_left(browsing):
    one, two = (gift.price.amount for gift in browsing.gifts[:2])
    browsing.say("how much are the first and the second together?")
    assert f"${one + two}" in browsing.turn.text
    browsing.say("the first one", "what's left of my budget?")
    assert f"leaves ${50 - one}" in browsing.turn.text and ordered(browsing) == {browsing.gifts[0].id: 1}


def test_pointing_by_price_and_by_what_was_just_said(browsing):
    gift = browsing.gifts[2]
    browsing.say(f"tell me about the ${gift.price.amount:.0f} one", "ok I'll take that one")
    assert ordered(browsing) == {gift.id: 1}


def test_a_card_from_before_can_be_chosen(browsing):
    gift = browsing.gifts[1]
    browsing.say("show me others", f"I'll take the {gift.title.lower()}")
    assert ordered(browsing) == {gift.id: 1}


def test_where_the_card_is_unclear_it_asks_and_a_chip_settles_it(browsing):
    state = browsing.say("I'll take it")
    assert (state.status, state.pending) == ("question", None)
    browsing.say(state.shopping.options[3])
    assert ordered(browsing) == {browsing.gifts[3].id: 1}


@pytest.mark.parametrize("how", ["words", "buttons"])
def test_refinements_add_up(browsing, how):
    browsing.say("cheaper") if how == "words" else browsing.do(buttons.press("cheaper"))
    cheap = browsing.gifts
    browsing.say("not the second one") if how == "words" else browsing.do(
        buttons.press("reject", cheap[1].id)
    )
    now = browsing.gifts
    assert [a == b for a, b in zip(cheap, now, strict=True)] == [True, False, True, True, True]
    assert now[1].price.amount <= browsing.state.shopping.searched["max_price"] < 40


def test_a_button_on_a_card_that_has_gone_is_refused(browsing):
    with pytest.raises(Problem, match="no longer on show"):
        browsing.do(buttons.press("reject", "sample:nothing"))


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        ("I'd rather give an experience", lambda gift: gift.kind == "experience"),
        ("something he can eat", lambda gift: gift.kind == "edible"),
        ("something I can make myself", lambda gift: gift.kind == "homemade"),
        ("something I can email today", lambda gift: gift.delivery_days == 0),
        ("it has to fit in my suitcase", lambda gift: "small" in gift.feel),
        ("these are too boring", lambda gift: "unusual" in gift.feel),
        ("I want something more personal", lambda gift: "personal" in gift.feel),
    ],
)
def test_a_kind_or_a_reaction_brings_such_gifts_and_lasts(browsing, words, holds):
    browsing.say(words)
    assert len(browsing.gifts) >= 3 and all(map(holds, browsing.gifts))
    browsing.say("not the first one")
    assert all(map(holds, browsing.gifts))


@pytest.mark.parametrize(
    ("words", "situation", "tone"),
    [
        ("My friend's mother died last week, $50", "bereavement", "so sorry"),
        ("my sister just had her first baby, something for her, $50", "new_parent", "Congratulations"),
        ("my uncle is in hospital after an operation, $40", "hospital", "unwell"),
        ("grandma has dementia, $40", "dementia", "simple"),
    ],
)
def test_the_tone_and_the_gifts_fit_a_situation(shopper, words, situation, tone):
    shopper.say(words)
    assert tone in shopper.turn.text and len(shopper.gifts) >= 3
    assert all(situation in gift.suits for gift in shopper.gifts)


def test_a_gift_made_for_a_situation_is_not_offered_outside_it(shopper):
    shopper.say("my aunt loves tea and flowers, $100")
    for _ in range(4):
        assert not any("situational" in gift.traits for gift in shopper.gifts)
        shopper.say("more ideas")


def test_a_bundle_fits_the_budget_in_total_and_is_taken_whole(browsing):
    browsing.say("could you do a bundle of small things?")
    assert len(browsing.gifts) == 3 and sum(gift.price.amount for gift in browsing.gifts) <= 50
    assert not browsing.say("I'll take them all").pending.order.warnings
    assert len(ordered(browsing)) == 3


def test_the_cards_message_is_suggested_dictated_and_removed(browsing):
    def note(words):
        return browsing.say(words).pending.order.gift_note

    browsing.say("the first one")
    assert note("can you write a birthday message for me, from Sam").endswith("From Sam")
    assert note("the card should say Mind the bears, love Sam") == "Mind the bears, love Sam"
    assert note("no note after all") is None


@pytest.mark.parametrize(
    ("words", "budget"),
    [
        ("double it", Money.of(100)),
        ("my sister is adding 20 on top", Money.of(70)),
        ("three of us are putting in 30 each", Money.of(90)),
        ("I meant euros", Money.of(50, "EUR")),
    ],
)
def test_a_budget_is_worked_out(browsing, words, budget):
    browsing.say(words)
    assert (browsing.brief.budget_max, browsing.brief.relationship) == (budget, "father")


def test_a_corrected_recipient_keeps_the_brief(browsing):
    browsing.say("no, my sister")
    brief = browsing.brief
    assert (brief.relationship, brief.interests, brief.budget_max) == (
        "sister",
        ("hiking", "coffee"),
        Money.of(50),
    )


def test_when_nothing_fits_it_names_the_nearest_miss(shopper):
    assert shopper.say("dad likes golf, $3").run.stop.reason == "gave_up"
    assert "comes close, but costs more than the budget of $3.00" in shopper.turn.text


def test_reasons_differ_from_card_to_card(browsing):
    openings = [card.reason.split(".")[0] for card in browsing.state.shopping.cards]
    assert len(set(openings)) == len(openings)


@pytest.mark.parametrize("quantity", [0, 25])
def test_an_impossible_quantity_is_explained(browsing, quantity):
    assert not browsing.say(f"I'll take {quantity} of the first one").pending
    assert browsing.turn.text == f"An order can hold 1 to 20 of a gift, not {quantity}."


@pytest.mark.parametrize(
    "words",
    [
        "I want to post my aunt a pie, big enough for her 3 sons to share, $40",
        "a present for my brother and his wife, who love cooking, $80",
    ],
)
def test_one_gift_is_no_group_plan(shopper, words):
    assert not shopper.say(words).shopping.plan


@pytest.mark.parametrize("amount", ["5000 NGN", "300 MAD", "PEN 150", "2000 naira"])
def test_a_currency_with_no_rate_is_asked_about(shopper, amount):
    assert shopper.say(f"my sister likes yoga, {amount}").status == "question"
    assert "no exchange rate" in shopper.turn.text and shopper.brief.budget_max is None


def test_a_message_that_was_not_yet_answered_is_not_lost(browsing):
    browsing.log.act(actions.say("he also plays chess"))
    browsing.say("and he likes jazz")
    assert {"chess", "jazz"} <= set(browsing.brief.interests)


def test_interests_past_the_limit_are_named(browsing):
    full = tuple(f"hobby {letter}{other}" for letter in "bcdef" for other in "uvwxyz")[:MAX_INTERESTS]
    browsing.do(buttons.edit_brief(browsing.brief.edited(interests=full)))
    browsing.say("he also loves chess")
    assert browsing.brief.interests == full and "left out chess" in browsing.turn.text


@pytest.mark.parametrize("words", ["one sec, someone's at the door", "😂👍", "no worries, no rush"])
def test_small_talk_keeps_an_open_order_and_the_limits(browsing, words):
    order = browsing.say("the first one").pending.order
    assert browsing.say(words).pending.order == order and browsing.brief.budget_max == Money.of(50)


def test_another_language_is_said_to_be_unread(shopper):
    shopper.say("Ich suche ein Geschenk für meine Mutter, sie kocht sehr gerne")
    assert "only English and French" in shopper.turn.text


def test_a_deadline_in_digits(shopper):
    shopper.say(f"{REQUEST} I need it by {date.today().year + 1}-01-15")
    assert (shopper.brief.needed_by, shopper.brief.age) == (date(date.today().year + 1, 1, 15), None)


def test_one_exclusion_is_lifted_and_another_stays(browsing):
    browsing.say("no gadgets and no socks", "gadgets are allowed now. socks are still banned")
    assert browsing.brief.avoid == ("socks",)


def test_a_question_does_not_bring_back_an_order_that_is_no_longer_on_show(browsing):
    assert browsing.say("the first one", "the ninth one instead").status == "question"
    assert not browsing.say("can it be sent back?").pending


@pytest.mark.parametrize("words", ["he can't get enough of chess", "he wouldn't say no to chess"])
def test_a_double_negative_rules_nothing_out(browsing, words):
    browsing.say(words)
    assert browsing.brief.avoid == () and "chess" in browsing.brief.interests


def test_a_bare_dollar_sign_keeps_the_budgets_own_dollars(shopper):
    shopper.say("for my dad, he loves golf, $60 CAD", "make it $80")
    assert shopper.brief.budget_max == Money.of(80, "CAD")
    shopper.say("actually 80 US dollars")
    assert shopper.brief.budget_max == Money.of(80)


@pytest.mark.parametrize(
    ("story", "pastime"),
    [
        ("She is out weeding her flower beds and pruning from dawn.", "gardening"),
        ("He is at the rink with a puck and a stick every morning.", "hockey"),
        ("Il sort sa canne et ses appâts au bord de l'étang tous les dimanches.", "fishing"),
    ],
)
def test_a_pastime_is_understood_without_being_named(shopper, story, pastime):
    shopper.say(f"{story} 50 €")
    assert pastime in shopper.brief.interests and shopper.gifts


def test_a_dislike_implies_no_pastime(shopper):
    shopper.say("For my aunt, $40. She hates weeding and can't stand the flower beds.")
    assert "gardening" not in shopper.brief.interests


@pytest.mark.parametrize(
    "words",
    ["something engraved for my wife, $60", "for my son's teacher, $20", "my son-in-law loves golf, $50"],
)
def test_no_question_is_asked_that_would_not_change_the_answer(shopper, words):
    shopper.say(words)
    assert len(shopper.gifts) >= 3


def test_a_tip_that_reads_like_an_order_is_left_out_and_the_cards_still_come(shopper):
    shopper.say("my wife is into Apple, $30")
    (card,) = [card for card in shopper.state.shopping.cards if "were bought" in card.product.tip]
    assert card.reason and "were bought" not in card.reason


@pytest.mark.parametrize(
    ("words", "in_title"),
    [
        ("I want to crochet something for my sister, $25", "crochet"),
        ("I'd like to make my mum a present. I can't sew, but I can bake. $25", "baked"),
        ("my friend is starting night shifts, $40", "night shift"),
    ],
)
def test_the_givers_craft_or_a_turn_in_life_leads_the_cards(shopper, words, in_title):
    shopper.say(words)
    assert in_title in shopper.gifts[0].title.lower()


def test_a_plain_sign_of_a_delicate_situation_is_never_missed(shopper):
    shopper.say("Colleague, 45, dry sense of humour, likes crosswords, chemo from Monday, $60 between us")
    assert shopper.brief.situation == "hospital"


def test_signing_off_is_no_occasion(shopper):
    shopper.say("for my aunt, she likes tea, $30. Thank you!")
    assert shopper.brief.occasion is None


def test_a_lost_baby_brings_no_gifts_for_a_funeral(shopper):
    shopper.say("My friend lost the baby last month and is grieving, $50")
    assert shopper.brief.situation == "hard_time"


def test_nobody_is_promised_a_recovery(shopper):
    shopper.say("My dad is in hospice, $100")
    words = " ".join([shopper.turn.text, *(card.reason for card in shopper.state.shopping.cards)])
    assert shopper.gifts and "recover" not in words and "better" not in words


def test_a_bride_is_not_asked_her_age(shopper):
    shopper.say("My daughter gets married in June, she loves gardening, $100")
    assert shopper.gifts
