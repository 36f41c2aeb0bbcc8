import pytest

from data.errors import Problem
from tests.shopper import REQUEST, Shopper


def give(shopper):
    shopper.say("the first one")
    shopper.approve()
    return shopper.gifts[0]


def test_nothing_carries_over_without_consent(app, shopper):
    shopper.say(REQUEST)
    give(shopper)
    assert app.people().everyone() == {}
    assert Shopper(app).say("something for Dad again, $50").status == "question"


def test_tastes_carry_over_and_nothing_is_given_twice(app, shopper):
    shopper.say(REQUEST + " He doesn't drink.")
    first = give(shopper)
    app.remember(shopper.log)

    later = Shopper(app)
    later.say("something for Dad again")
    assert "budget" in later.turn.text
    later.say("$50")
    assert (later.brief.interests, later.brief.avoid) == (("hiking", "coffee"), ("alcohol",))
    assert later.brief.origins["interests"] == "remembered"
    assert first not in later.gifts
    second = give(later)
    assert list(app.people().everyone()["father"].gifts) == [first.id, second.id]


def test_the_erased_stay_erased(app, shopper):
    shopper.say(REQUEST)
    app.remember(shopper.log)
    app.people().erase("father")
    give(shopper)
    assert app.people().everyone() == {}


def test_another_friend_is_not_taken_for_the_remembered_one(app, shopper):
    shopper.say("for a friend who loves chess, $40")
    app.remember(shopper.log)
    assert Shopper(app).say("a gift for a friend").shopping.brief.interests == ()
    assert Shopper(app).say("a gift for my friend again").shopping.brief.interests == ("chess",)


def test_people_belong_to_their_owner(app, shopper):
    shopper.say(REQUEST)
    app.remember(shopper.log)
    assert list(app.people().everyone()) == ["father"]
    assert app.people("someone else").everyone() == {}


def test_there_must_be_someone_to_remember(app, shopper):
    with pytest.raises(Problem, match="who"):
        app.remember(shopper.log)
