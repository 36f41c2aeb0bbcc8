"""The gift list in the chat: on the built-in planner, and through the tools as an LLM would call them."""

from datetime import date

import pytest

from agent.gifts import buttons
from agent.models.scripted import ScriptedModel, calls, last_result, says
from agent.store.forks import fork
from data.money import Money
from tests.shopper import Shopper
from tools.lists.rows import lines

THREE = "Put these on my Christmas list: Priya, a friend who loves yoga, $40; Tom, a friend into chess, $25; and my mum, gardening, $60"
PASTED = "Christmas list\n- Priya (friend), yoga, $40\n- Tom (friend), chess, $25\n- Mum, gardening, $60"
FRENCH = "Mets sur ma liste de Noël : Priya, une amie qui aime le yoga, 40 € ; Tom, un ami fan d'échecs, 25 € ; et ma mère, jardinage, 60 €"


def column(app, name):
    book = app.people().book()
    return {line["name"]: line[name] for on in book.lists.values() for line in lines(book, on)}


def the_list(app):
    (on,) = app.people().book().lists.values()
    return on


@pytest.mark.parametrize(("message", "currency"), [(THREE, "USD"), (PASTED, "USD"), (FRENCH, "EUR")])
def test_people_go_on_a_list_by_name_and_the_reply_says_so(app, shopper, message, currency):
    shopper.say(message)
    assert column(app, "budget") == {"Priya": "40.00", "Tom": "25.00", "mother": "60.00"}
    assert the_list(app).currency == currency and (the_list(app).day.month, the_list(app).day.day) == (12, 25)
    assert app.people().everyone()["Priya"].brief.interests == ("yoga",)
    assert "Priya" in shopper.turn.text and "Tom" in shopper.turn.text


def test_whatever_begins_a_row_is_a_name(app, shopper):
    shopper.say("Christmas list, $500 total:\nPriya - friend - $40\nGrace - sister - $45\nHank: fishing, $20")
    assert list(column(app, "name")) == ["Priya", "Grace", "Hank"]


def test_a_list_is_worked_through_in_other_conversations(app, shopper):
    shopper.say(THREE)
    second = Shopper(app)
    second.say("something for Tom")
    assert second.brief.budget_max == Money.of(25) and "chess" in second.gifts[0].interests
    second.say("save the second one for Tom")
    assert column(app, "ideas")["Tom"] == [second.gifts[1].title]
    second.say("I bought Tom a chess clock for $22", "move $10 from Mum to Priya", "next person")
    assert (second.brief.who, second.brief.budget_max) == ("mother", Money.of(50))
    second.say("the first one")
    second.approve()
    assert column(app, "status") == {"Priya": "open", "Tom": "bought", "mother": "drafted"}

    on, third = the_list(app), Shopper(app)
    assert (on.spent, on.committed) == (Money.of(22), second.gifts[0].price)
    third.say("how much have I spent?")
    assert "$22.00" in third.turn.text and str(on.left) in third.turn.text
    third.say("who is left?")
    assert "Priya" in third.turn.text and "Tom" not in third.turn.text


def test_passing_the_total_is_said(shopper):
    shopper.say(THREE, "I bought Tom a chess computer for $130")
    assert "$5.00 over" in shopper.turn.text


def test_a_past_gift_is_recalled_and_not_offered_again(app, shopper):
    shopper.say(THREE, "something for Priya")
    title = shopper.gifts[0].title
    shopper.say(f"Last year I gave Priya a {title}")
    later = Shopper(app)
    later.say("something for Priya")
    assert later.gifts and title not in [gift.title for gift in later.gifts]
    later.say("what did I give her last year?")
    assert title.lower() in later.turn.text.lower()


def test_two_toms_get_a_question(app, shopper):
    shopper.say(THREE, "Add my brother Tom to the list, he likes cycling, $50")
    later = Shopper(app)
    assert later.say("something for Tom").shopping.options == ("Tom (friend)", "Tom (brother)")
    later.say("my brother")
    assert later.brief.interests == ("cycling",) and later.gifts


def test_undo_takes_back_one_change_and_leaves_later_ones(app, shopper):
    shopper.say(THREE, "I bought Tom a chess clock for $22")
    Shopper(app).say("move $10 from Mum to Priya")
    shopper.do(buttons.undo)
    assert column(app, "status")["Tom"] == "open" and column(app, "budget")["Priya"] == "50.00"


def test_a_fork_never_touches_the_real_list(app, shopper):
    shopper.say(THREE)
    before, copy = app.people().book(), Shopper(app)
    copy.log = fork(app.conversations, shopper.log, shopper.state.sequence)
    copy.say("I bought Tom a chess clock for $22", "how much have I spent?")
    assert "$22.00" in copy.turn.text and app.people().book() == before


def test_a_plan_is_kept_only_when_asked_and_then_is_the_list(app, shopper):
    shopper.say("Gifts for my mum and my brother, $100 in all")
    assert not app.people().book().people
    shopper.do(buttons.keep_plan("Christmas", "Keep it."))
    assert the_list(app).total == Money.of(100) and set(column(app, "status")) == {"mother", "brother"}
    shopper.do(buttons.go_ahead())
    shopper.approve()
    assert set(column(app, "status").values()) == {"drafted"}


def test_remembering_in_an_old_conversation_keeps_later_edits(app, shopper):
    shopper.say("for a friend who loves chess, $40")
    app.remember(shopper.log)
    person = app.people().everyone()["friend"]
    app.people().save(person.told(name="Tom", avoid=("socks",)))
    shopper.say("he also likes coffee")
    app.remember(shopper.log)
    (tom,) = app.people().everyone().values()
    assert (tom.brief.name, tom.brief.avoid, tom.brief.interests) == ("Tom", ("socks",), ("chess", "coffee"))
    assert Shopper(app).say("something for Tom").shopping.brief.avoid == ("socks",)


def test_saving_someone_does_not_double_their_listed_gifts(app, shopper):
    shopper.say(THREE, "I bought Tom a chess clock for $22")
    app.people().save(app.people().everyone()["Tom"])
    assert len(app.people().everyone()["Tom"].past) == 1


def test_a_repeated_call_changes_the_list_once(make_app, shopper):
    shopper.say(THREE)
    move = {
        "people": [{"who": "mum", "budget_change": -10}, {"who": "Priya", "budget_change": 10}],
        "quote": "move ten",
    }
    scripted = Shopper(
        make_app(ScriptedModel([calls("update_list", **move), calls("update_list", **move), says("Done.")]))
    )
    scripted.say("move ten from Mum to Priya")
    assert column(scripted.app, "budget") == {"Priya": "50.00", "Tom": "25.00", "mother": "50.00"}


def test_a_model_cannot_keep_anyone_unasked(make_app):
    model = ScriptedModel(
        [calls("update_list", people=[{"who": "Priya"}], quote="remember her"), says("Hello.")]
    )
    shopper = Shopper(make_app(model))
    shopper.say("a gift for Priya")
    assert "nothing was changed" in last_result(model.requests[-1])
    assert not shopper.app.people().book().people


def test_an_age_moves_with_the_years(app, shopper):
    shopper.say("Put my niece Ada, 7, on my Christmas list")
    ada, today = app.people().everyone()["Ada"], date.today()
    assert [ada.age(date(today.year + years, 12, 31)) for years in (0, 3)] == [7, 10]


@pytest.mark.parametrize(
    ("budget", "price", "paid"),
    [
        ("C$65", "$40", Money.of(40, "CAD")),
        ("A$65", "40 bucks", Money.of(40, "AUD")),
        ("₱1500", "450 pesos", Money.of(450, "PHP")),
        ("C$65", "US$40", Money.of(40)),
        ("£65", "$40", Money.of(40)),
    ],
)
def test_a_shared_mark_means_the_lists_own_currency(app, shopper, budget, price, paid):
    shopper.say(f"Put Gord on my Christmas list, {budget}", f"I bought Gord a reel for {price}")
    (entry,) = the_list(app).entries.values()
    assert entry.bought[0].price == paid


@pytest.mark.parametrize(
    "words",
    [
        "copped a beanie for Tom, it was $16",
        "Got Tom a scooter off Vinted for $16",
        "I bought Tom a beanie, USD 16",
        "I bought Tom a beanie for $16, not $25",
    ],
)
def test_a_stray_word_puts_nobody_on_the_list(app, shopper, words):
    shopper.say(THREE, words)
    assert column(app, "spent") == {"Priya": "0.00", "Tom": "16.00", "mother": "0.00"}


def test_someone_elses_list_is_no_consent(app, shopper):
    shopper.say("for my dad, he loves gardening, $70", "he also keeps a list of every bird on the fence")
    assert not app.people().everyone()
