"""From a wish about the list to the arguments of update_list."""

import re
from dataclasses import replace

from agent.models.builtin.hearing.pointing import pointers
from agent.models.builtin.hearing.wishes import Wish
from agent.models.builtin.listing.hearing import (
    cued,
    dates_in,
    described,
    gifts_in,
    list_named,
    shared_out,
    sums_in,
)
from agent.models.builtin.listing.naming import Someone, everyone_in, is_surely_a_name
from agent.models.builtin.scene import Json, Scene
from agent.models.protocol import Message
from data.text import SENTENCE, mentions, plain, word_list
from tools.lists.changes import EVERYONE

TOOLS = ("update_list", "read_list")
STATUS = {"list/save": "idea", "list/bought": "bought", "list/given": "given", "list/reopen": "open"}


def write(scene: Scene, wish: Wish) -> Message:
    wish = replace(wish, text=(text := wish.text.replace("œ", "oe")))
    people = (
        everyone_in(text, scene.known_names)
        if wish.act in ("list/add", "list/budget")
        else people_meant(scene, text)
    )
    if wish.act == "list/move" and len({person.who for person in people}) == 1:
        wish = replace(wish, act="list/budget")
    if (
        wish.act == "list/budget"
        and not people
        and (cued(text, "each") or (cued(text, "everyone") and not cued(text, "total")))
    ):
        people = [Someone(0, 0, EVERYONE)]
    if wish.act in ("list/add", "list/note", "list/budget"):
        if (
            not people
            and not scene.plan
            and (
                wish.act == "list/note" or (has_pronoun(text) and (wish.act != "list/add" or scene.brief.who))
            )
        ):
            people = people_meant(scene, text)
        rows, terms = described(text, people, scene.today)
        arguments = _told(scene, wish, rows) | terms
    elif wish.act == "list/move":
        arguments = _moved(text, people)
    elif wish.act == "list/remove":
        arguments = {
            "people": [_who(person) | {"remove": True} for person in people],
            "list": list_named(text),
        }
    else:
        arguments = _gifts(scene, wish, people)
    if not any(arguments.get(name) for name in ("people", "list", "total", "shortlist")):
        return scene.tell(scene.words("list_how_much" if wish.act == "list/move" else "list_who"))
    return scene.call("update_list", **arguments, quote=scene.said)


def _told(scene: Scene, wish: Wish, rows: list[Json]) -> Json:
    text = wish.text
    if wish.act == "list/add":
        days = [day for _, day in dates_in(text) if not any(row.get("birthday") == day for row in rows)]
        day = (
            days[0]
            if days and len(days[0]) == 10
            else next(
                (
                    f"{y}-{days[0]}"
                    for y in (scene.today.year, scene.today.year + 1)
                    if days and f"{y}-{days[0]}" >= str(scene.today)
                ),
                None,
            )
        )
        return {"people": rows, "list": list_named(text) or "current", "date": day}
    if wish.act == "list/budget":
        told = " ".join(each for each in SENTENCE.findall(text) if re.search(r"\d", each)) or text
        sign = cued(told, "more") - cued(told, "less") if not re.search(r"\b(?:to|à) [$£€]?\d", told) else 0
        amounts = [(row, row.get("budget") or row.get("age")) for row in rows]
        rows = [
            {
                "who": row["who"],
                "relationship": row.get("relationship"),
                "budget_change" if sign else "budget": (sign or 1) * amount,
            }
            for row, amount in amounts
            if amount
        ]
        return {"people": rows, "list": list_named(text)}
    facts = [
        {name: value for name, value in row.items() if name not in ("budget", "another")} for row in rows
    ]
    for row in facts[:1]:
        told = text[people[0].end :] if (people := everyone_in(text, scene.known_names)) else text
        told = re.sub(r"^(?:['’]s)?\W+", "", told).rstrip(" .!")[:300]
        if cued(text, "sizes"):
            facts[0] = {"who": row["who"], "sizes": told}
        elif row.keys() <= {"who", "relationship"} and people and told:
            row["note"] = told
    return {"people": facts}


def _moved(text: str, people: list[Someone]) -> Json:
    """The money comes from whoever follows "from", or else from the first."""
    sums, _ = sums_in(text, people, may_be_ages=False)
    people = list({person.who: person for person in reversed(people)}.values())[::-1]
    if len(people) != 2 or not sums:
        return {}
    leads = [" ".join(plain(text[: person.start]).split()[-2:]) for person in people]
    is_reversed = leads[1].endswith(tuple(word_list("lists")["source"])) and not leads[0].endswith(
        tuple(word_list("lists")["source"])
    )
    giver, taker = people[::-1] if is_reversed else people
    amount = float(sums[-1].value)
    return {
        "people": [_who(giver) | {"budget_change": -amount}, _who(taker) | {"budget_change": amount}],
        "currency": sums[-1].currency,
    }


def _gifts(scene: Scene, wish: Wish, people: list[Someone]) -> Json:
    text, status = wish.text, STATUS[wish.act]
    found = [
        each
        for each in pointers(text, scene)
        if each.cards and not any(p.start <= each.start < p.end for p in people)
    ]
    said = [(at, words) for at, words in gifts_in(text) if not any(p.start <= at < p.end for p in people)]
    # "A chess clock" from elsewhere is not the card that shares a word with it.
    cards = [
        card
        for each in found
        if each.by == "place"
        or status == "idea"
        or (status == "bought" and not said)
        or (status == "bought" and re.search(r"(?i)\b(?:the|that|l[ea]|l['’]) ?$", text[: said[0][0]]))
        for card in each.cards
    ]
    cards = [card for card in scene.cards if mentions(text, [card["title"]])] or cards
    cards = cards or (wish.meant(scene) if status == "idea" and not said else [])
    if status == "idea" and not (cards or said):
        return {}
    if status == "idea" and cards and not everyone_in(text, scene.known_names) and not scene.brief.remembered:
        return {"shortlist": [card["id"] for card in cards]}
    sums, _ = sums_in(text, people, may_be_ages=False)
    sums = [each for each in sums if not any(p.start <= each.start < p.end for p in found if p.by == "place")]
    prices = (
        shared_out([(each.start, float(each.value)) for each in sums], people) if status != "open" else {}
    )
    gifts = shared_out(said, people) if status != "open" else {}
    if cued(text, "each"):  # "a robe each, $39 apiece"
        prices = dict.fromkeys(people, *prices.values()) if len(prices) == 1 else prices
        gifts = dict.fromkeys(people, *gifts.values()) if len(gifts) == 1 else gifts
    year = (
        scene.today.year - 1
        if cued(text, "last_year")
        else next((int(each) for each in re.findall(r"\b(?:in|en) ((?:19|20)\d\d)\b", text)), None)
    )
    rows = []
    for person in people:
        row = _who(person) | {
            "status": status,
            "price": prices.get(person),
            "year": year,
            "reaction": _reaction(text) if status == "given" else None,
        }
        mine = [card["id"] for card in cards] if len(people) == 1 else []
        rows += [row | {"gift": gift} for gift in mine or [gifts.get(person)]]
    return {
        "people": [{k: v for k, v in row.items() if v} for row in rows],
        "currency": sums[0].currency if sums else None,
        "list": None if year else list_named(text),
    }


def _reaction(text: str) -> str | None:
    """The clause that tells how it went down."""
    clauses = [
        each.strip(" .!")
        for sentence in SENTENCE.findall(text)
        for each in re.split(r", | [-–—] | (?:and|but|et|mais) ", sentence)
    ]
    return ", ".join(each for each in clauses if cued(each, "reaction"))[:300] or None


def people_meant(scene: Scene, text: str) -> list[Someone]:
    """Those named or, failing that, whoever was last spoken of."""
    if people := [each for each in everyone_in(text, scene.known_names) if not _is_stray(scene, text, each)]:
        return people
    for done in reversed([*scene.earlier, *scene.since]):
        spoken_of = done.arguments.get("people", [done.arguments])[-1:] if done.call.name in TOOLS else []
        if spoken_of and spoken_of[0].get("who"):
            return [Someone(0, 0, spoken_of[0]["who"], spoken_of[0].get("relationship"))]
        if done.call.name in ("update_brief", "present_gifts", "create_checkout_draft"):
            break
    return [Someone(0, 0, scene.brief.who)] if scene.brief.who else []


def _is_stray(scene: Scene, text: str, person: Someone) -> bool:
    """Once there are cards or a list, a newcomer must look like one: "copped a beanie for Jay" has none."""
    known = {plain(name.split()[0]) for name in scene.known_names}
    if not person.name or person.relationship or plain(person.name.split()[0]) in known:
        return False
    if text[person.start].islower() and scene.cards:
        return True
    is_led = cued(" ".join(text[: person.start].split()[-1:]), "before_a_name")
    is_plain = text[person.start].isupper() and is_surely_a_name(text, person)
    return bool(scene.facts.get("lists")) and not (is_led or is_plain)


def _who(person: Someone) -> Json:
    return {"who": person.who} | (
        {"relationship": person.relationship} if person.name and person.relationship else {}
    )


def has_pronoun(text: str) -> bool:
    return cued(text, "pronouns")
