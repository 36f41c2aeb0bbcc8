from datetime import date
from decimal import Decimal
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.models.builtin.reader import Reading, numbers, read
from agent.models.builtin.reader.reading import Topic


@pytest.mark.parametrize(
    ("text", "low", "high", "currency"),
    [
        ("50-100 bucks", 50, 100, "USD"),
        ("mugs are a no. €100", None, 100, "EUR"),
        ("partner, 40 next week. Keep it to 50", None, 50, None),
        ("no more than a hundred", None, 100, None),
        ("at least $50 but not over $90", 50, 90, "USD"),
        ("$500+", 500, None, "USD"),
        ("£30/$40", None, 30, "GBP"),
        ("budget de 70", None, 70, "EUR"),
        ("$60, I'm in Canada", None, 60, "CAD"),
        ("actually make it 80", None, 80, None),
        ("up to 100 then", None, 100, None),
        ("under $50, actually make that 60 euros", None, 60, "EUR"),
        ("$40 this time, I spent $300 last year", None, 40, "USD"),
        ("mon père, 12\u00a0500 €", None, 12500, "EUR"),
        ("budget de 12 500 €", None, 12500, "EUR"),
        ("papa 60 100 €", None, 100, "EUR"),
        ("budget $0", None, None, None),
        ("my budget is -$5", None, None, None),
    ],
)
def test_budget(text: str, low: int | None, high: int | None, currency: str | None) -> None:
    reading = read(text)
    assert (reading.budget_min, reading.budget_max, reading.currency) == (low, high, currency)


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("dad, turning 60", 60),
        ("first birthday present for my godson", 1),
        ("Mum's first birthday since the move", None),
        ("boyfriend, 31, F1 nut", 31),
        ("a woman of about 50", 50),
        ("she's in her mid thirties", 35),
        ("la petite trentaine", 32),
        ("her 40th", 40),
        ("my (26F) boyfriend (31M)", 31),
        ("a 9 month old", 0),
        ("she's 12 not 10", 12),
        ("he's 60, no wait, 61", 61),
        ("I'm 19 and we've been together 3 years", None),
        ("ma copine depuis 6 ans", None),
        ("he has a 14 year old dog", None),
        ("loves 80s music", None),
    ],
)
def test_age(text: str, age: int | None) -> None:
    assert read(text).age == age


@pytest.mark.parametrize(
    ("text", "relationship"),
    [
        ("now something for my sister", "sister"),
        ("since dad died, mum has been gardening", "mother"),
        ("my grandson. Nothing loud, for his parents' sake", "grandson"),
        ("my brother's girlfriend", "brother's girlfriend"),
        ("la copine de mon frère", "brother's girlfriend"),
        ("my wife's dad", "father-in-law"),
        ("my wife and I need something for our neighbour", "neighbor"),
        ("Mother's Day gift for my gran", "grandmother"),
        ("not my mom, my dad", "father"),
        ("my girlfreind", "girlfriend"),
        ("a 7 year old boy", "child"),
        ("de quoi faire plaisir à un inconnu", "stranger"),
        ("a Stranger Things fan", None),
        ("a treat for myself", "self"),
    ],
)
def test_relationship(text: str, relationship: str) -> None:
    assert read(text).relationship == relationship


@pytest.mark.parametrize(
    ("text", "interests", "avoid"),
    [
        ("a pianist who bakes", ("piano", "baking"), ()),
        ("he used to ski and now plays chess", ("chess",), ("skiing",)),
        ("he no longer swims or plays golf", (), ("swimming", "golf")),
        ("apart from socks and whisky, what is there?", (), ("socks", "whisky")),
        ("no plastic toys", (), ("plastic",)),
        ("she loves musicals", ("musicals",), ()),
        ("obsessed with axolotls", ("axolotls",), ()),
        ("fan de Zelda et d'équitation", ("zelda", "horse riding"), ()),
        ("lovse hikign 🥾 and COFFEE", ("hiking", "coffee"), ()),
        ("likes things and stuff", (), ()),
        ("loves coffee, hates tea, plays chess", ("coffee", "chess"), ("tea",)),
        ("doesn’t really like golf or fishing", (), ("golf", "fishing")),
        ("not a golf fan", (), ("golf",)),
        ("candles and chocolate are out", (), ("candles", "chocolate")),
        ("likes sports except tennis", ("sports",), ("tennis",)),
        ("likes golf. actually no, not golf", (), ("golf",)),
        ("can't get enough of jazz", ("jazz",), ()),
        ("vegan, doesn't drink, allergic to nuts", (), ("animal products", "alcohol", "nuts")),
        ("has all the ski gear", ("skiing",), ("ski gear",)),
        ("has a dog and a Kindle", ("dogs",), ("kindle",)),
        ("no shelf space", (), ("clutter",)),
        ("elle aime le thé mais pas de bougies", ("tea",), ("candles",)),
        ("il ne boit plus", (), ("alcohol",)),
        ("loves unwrapping presents", (), ()),
        ("can't lift anything heavy", (), ("heavy items",)),
        ("likes Romantic poetry and a cold beer", ("romantic poetry", "beer"), ()),
        ("into designer labels and old t.v.shows", ("designer clothes", "old tv shows"), ()),
        ("golf shirts won't work", (), ("golf shirts",)),
        ("has a Kindle, a Roomba and a long commute", (), ("kindle", "roomba")),
        ("just got a puppy and just bought a house", ("dogs",), ()),
        ("we got him a rangefinder and a putter last year", (), ("rangefinder", "putter")),
        ("collects vinyl and has loads", ("vinyl",), ()),
        ("Likes art. Wine and scarves would be dull", ("art",), ("wine", "scarves")),
        ("Likes art. Wine is always appreciated", ("art", "wine"), ()),
        ("Likes art. Open to scarves but nothing more", ("art",), ()),
        ("Likes art. It should fit in a bag", ("art",), ()),
        ("loves foosball and fletching", ("foosball", "fletching"), ()),
    ],
)
def test_tastes(text: str, interests: tuple[str, ...], avoid: tuple[str, ...]) -> None:
    reading = read(text)
    assert (reading.interests, reading.avoid) == (interests, avoid)


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("5 birthday ideas", "count", 5),
        ("5 birthday ideas", "occasion", "birthday"),
        ("money isn't an issue", "no_limit", True),
        ("she lives in Italy", "country", "IT"),
        ("she loves Italy", "country", None),
        ("she's a nurse", "profession", "nurse"),
        ("she's a nurse", "gender", "female"),
        ("I barely know him", "closeness", "distant"),
        ("pour mon père", "language", "fr"),
        ("ok", "language", None),
    ],
)
def test_other_facts(text: str, field: str, value: object) -> None:
    assert getattr(read(text), field) == value


@pytest.mark.parametrize(
    ("text", "day"),
    [("by Friday", 4), ("pour vendredi", 4), ("tomorrow", 3), ("by the 19th", 19), ("by Dec 24", 24)],
)
def test_deadline(text: str, day: int) -> None:
    reading = read(text, today=date(2026, 12, 2))
    assert (reading.needed_by, reading.age, reading.budget_max) == (date(2026, 12, day), None, None)


@pytest.mark.parametrize(
    ("text", "expecting", "facts"),
    [
        ("50", None, {}),
        ("50", "budget", {"budget_max": Decimal(50)}),
        ("50", "age", {"age": 50}),
        (
            "birds, jazz and old keys",
            "interests",
            {"language": "en", "interests": ("birds", "jazz", "old keys")},
        ),
        ("skip", "interests", {}),
        ("not sure", "budget", {}),
        ("je ne sais pas", "age", {}),
    ],
)
def test_answers(text: str, expecting: Topic | None, facts: dict[str, Any]) -> None:
    assert read(text, expecting) == Reading(**facts)


@pytest.mark.parametrize("expecting", [None, "budget", "interests", "age"])
@pytest.mark.parametrize(
    "text",
    [
        *("the second one", "number 2", "cheaper", "something else", "not that one", "more like this"),
        *("I don't like the first one", "I like the hiking one", "compare the first two", "the $24 one"),
        *("two of those, with a note", "a note saying Happy 60th, love Sam", "is the tea set in stock?"),
        *("yes", "no thanks", "what's the weather?", "le deuxième", "moins cher", "pas celui-là"),
    ],
)
def test_choosing_and_chatting_add_nothing(text: str, expecting: Topic | None) -> None:
    reading = read(text, expecting)
    assert (reading.interests, reading.avoid, reading.budget_max, reading.age) == ((), (), None, None)


WORDS = st.sampled_from(["no", "loves", "dad", "'s", "golf", "is out", "$", "0", "50", "-", ",", "by", "ans"])


@settings(deadline=None)
@given(st.lists(WORDS | st.text(max_size=5)).map(" ".join))
def test_any_text_is_read(text: str) -> None:
    reading = read(text)
    assert not set(reading.interests) & set(reading.avoid)
    assert reading.budget_max is None or reading.budget_max > 0
    assert all(0 <= number.start < number.end <= len(text) for number in numbers(text))


@pytest.mark.parametrize("text", ["for my boss, 35-70", "my sister 20 to 40", "aunt, 25 - 50"])
def test_a_bare_range_is_a_budget_and_no_age(text):
    assert read(text).age is None and read(text).budget_max > read(text).budget_min


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("For my stepdad, who raised me from age 5. $100", None),
        ("My roommate lost her dog, he was a 14 year old beagle", None),
        ("my granddaughter leaves for university in the autumn", 18),
        ("my uncle is 9 years old, believe it or not", 9),
    ],
)
def test_an_age_must_be_possible_for_that_relationship(text, age):
    assert read(text).age == age
