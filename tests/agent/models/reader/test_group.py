"""Who gets a gift of their own. The messages are model-written."""

from decimal import Decimal

import pytest

from agent.models.builtin.reader.group import read_group


def names(group):
    return ", ".join(member.relationship for member in group.members for _ in range(member.count))


@pytest.mark.parametrize(
    ("text", "people", "total", "each"),
    [
        ("Mum, my brother and two colleagues, $200 in all", "mother, brother, coworker, coworker", 200, None),
        ("my mom who gardens, my dad (golf) and my niece, 7; 150 total", "mother, father, niece", 150, None),
        ("$30 each for my three coworkers", "coworker, coworker, coworker", None, 30),
        ("pour ma mère et mon frère, 100 € en tout", "mother, brother", 100, None),
        ("Des cadeaux pour mes deux sœurs, 25 € chacune", "sister, sister", None, 25),
        (
            "Ma femme, mon fils de 8 ans et trois collègues, budget total de 250 euros",
            "wife, son, coworker, coworker, coworker",
            250,
            None,
        ),
        ("I have $120 to split between my sister, my aunt and a friend", "sister, aunt, friend", 120, None),
        (
            "Christmas presents for mum, dad, sister and grandma. Budget 160",
            "mother, father, sister, grandmother",
            160,
            None,
        ),
        ("gifts for my wife and my boss", "wife, boss", None, None),
        ("$100 for my mom and my brother", "mother, brother", 100, None),
        ("for my mum and my brother and I have $100", "mother, brother", 100, None),
        ("both my sisters, twenty dollars apiece", "sister, sister", None, 20),
        ("a couple of friends and my neighbour, £60 altogether", "friend, friend, neighbor", 60, None),
        ("My parents and my sister, $90 total", "parents, sister", 90, None),
        ("my brother and his wife, and my mum. $90 in total", "brother and wife, mother", 90, None),
        ("my mom and dad, $40 each", "mother, father", None, 40),
        ("my brother and his wife, $30 each", "brother, sister-in-law", None, 30),
        (
            "Gift list:\n- mom: tea\n- dad: golf\n- 2 cousins\nTotal $140",
            "mother, father, cousin, cousin",
            140,
            None,
        ),
        ("My sister and I need gifts for our mum and our uncle, $80 total", "mother, uncle", 80, None),
        ("my niece, 7, and my niece, 12, $50 for both", "niece, niece", 50, None),
        ("my sister, a teacher, and my dad, $100 total", "sister, father", 100, None),
        ("my two kids, $60 total", "child, child", 60, None),
        (
            "MUM, MY BROTHER & 2 COLLEAGUES - 200 DOLLARS TOTAL",
            "mother, brother, coworker, coworker",
            200,
            None,
        ),
        ("Mum and my brother, $100. Mum likes tea, my brother likes chess.", "mother, brother", 100, None),
        ("one for my mom and one for my dad, $80 total", "mother, father", 80, None),
        ("4 colleagues, $15 per person", "coworker, coworker, coworker, coworker", None, 15),
        ("Anna (yoga), Ben (chess) and my mum, $90 total", "Anna, Ben, mother", 90, None),
        ("gifts for Alice, Bob and Carol, $25 each", "Alice, Bob, Carol", None, 25),
    ],
)
def test_several_people(text, people, total, each):
    group = read_group(text)
    assert (names(group), group.total, group.each) == (people, total, each)


@pytest.mark.parametrize(
    "text",
    [
        "a gift for my parents, $100 total",
        "something for my mom and dad, $80",
        "my mum and my dad, $100",
        "my brother and his wife, $100 in all",
        "a gift for my sister and brother-in-law",
        "my aunt and uncle love wine, $60",
        "My sister and I want something for Mum, $100 total",
        "My brother, my sister and I are chipping in $30 each for dad",
        "for mum, my brother and I are splitting $90",
        "My sister and my brother want a gift for our mum",
        "for my dad, my brother already got him a watch, $50 total",
        "for my dad who goes fishing with my uncle and my brother, $50",
        "my friend and colleague, $30",
        "my sister, a teacher, $40 total",
        "my wife, new mom, $50",
        "my wife, mother of two kids, loves yoga",
        "my wife loves yoga and our kids, $50",
        "a joint gift for my two sisters, $80",
        "something for my two nephews to share, $40",
        "a wedding gift for two friends, $100",
        "not for my mom, for my dad, $50",
        "I already bought a scarf for my mom, and for my dad I have $40",
        "For my dad, $50 total. My mom loves gardening but he doesn't",
        "my sister, Anna, $50 total",
        "gifts for my dad who loves Star Wars and Lego, $50 total",
        "gifts for Christmas and Easter, $50 total",
        "pour mon frère et sa femme, 80 €",
        "ma sœur et moi cherchons un cadeau pour notre mère, 100 € en tout",
        "un cadeau commun pour ma mère et ma tante",
        "pour mes parents, 100 € en tout",
    ],
)
def test_one_gift(text):
    assert read_group(text) is None


def test_each_persons_facts_come_from_their_own_part():
    group = read_group(
        "my mom who gardens but hates candles, my dad (golf) and my niece, 7, who loves dinosaurs; 150 total. No alcohol."
    )
    facts = [(m.reading.interests, m.reading.avoid, m.reading.age) for m in group.members]
    assert facts == [(("gardening",), ("candles",), None), (("golf",), (), None), (("dinosaurs",), (), 7)]
    assert group.shared.avoid == ("alcohol",)


def test_a_later_sentence_finds_its_person():
    group = read_group("Mum and my brother, $100 total. She loves tea. My brother plays chess.")
    assert [member.reading.interests for member in group.members] == [("tea",), ("chess",)]


def test_own_amounts_and_ages():
    group = read_group("$50 for my mom and $60 for my two nephews, 5 and 9")
    assert [(member.share, member.ages) for member in group.members] == [(50, ()), (Decimal(30), (5, 9))]
    assert group.total is None
