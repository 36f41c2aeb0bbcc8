"""What to ask before searching, and what to search for."""

from statistics import mean

from agent.models.builtin.hearing.facts import sought
from agent.models.builtin.hearing.hints import searches_hinted
from agent.models.builtin.hearing.wishes import Heard
from agent.models.builtin.scene import Json, Scene
from agent.models.protocol import Message
from data.money import DEFAULT_CURRENCY, Money
from data.numerals import numbers
from data.text import mentions, word_list
from tools.shopping.brief import BUDGET, Brief
from tools.shopping.picking import cheaper_than
from tools.shopping.present_gifts import FEWEST
from tools.shopping.revision import among
from tools.shopping.search_gifts import MAX_QUERIES, usual_phrases
from tools.shopping.state import MAX_QUESTIONS

BUNDLE = 3
CHILD = 13
RESTARTS_THE_SEARCH = {"relationship", "situation", "kind", "feel", "occasion", "profession"}


def leaves_the_person(scene: Scene, changes: Json) -> bool:
    return "relationship" in changes and bool(scene.brief.who) and not changes.get("same_person")


def foreseen(scene: Scene, changes: Json) -> Brief:
    """The brief once these changes are noted, as far as it bears on what to ask or search for."""
    brief = Brief() if leaves_the_person(scene, changes) else scene.brief
    plain = ("relationship", "age", "profession", "occasion", "situation", "kind", "feel")
    values: Json = {name: changes[name] for name in plain if name in changes}
    currency = changes.get("currency") or brief.currency or DEFAULT_CURRENCY
    values |= {name: Money.of(str(changes[name]), currency) for name in BUDGET if name in changes}
    values |= {"no_limit": True, "budget_max": None} if "budget" in changes.get("forget", ()) else {}
    values |= {"kind": None} if "kind" in changes.get("forget", ()) else {}
    liked = dict.fromkeys((*brief.interests, *changes.get("interests", ())))
    values["interests"] = tuple(entry for entry in liked if not among(entry, changes.get("avoid", ())))
    return brief.model_copy(update=values)


def next_question(scene: Scene, brief: Brief, is_new_person: bool = False) -> Message | None:
    asked = [] if is_new_person else scene.facts.get("asked_about", [])
    unknown = [
        topic for topic in brief.unknown() if topic not in asked and not _can_do_without(topic, scene, brief)
    ]
    if not unknown or len(asked) >= MAX_QUESTIONS or (scene.cards and not is_new_person):
        return None
    child = brief.age is not None and brief.age < CHILD and unknown[0] == "interests"
    return scene.ask(
        scene.words(f"ask_{unknown[0]}"), scene.words("chips_child" if child else f"chips_{unknown[0]}")
    )


def _can_do_without(topic: str, scene: Scene, brief: Brief) -> bool:
    if topic == "recipient":
        return bool(brief.situation or (brief.interests and brief.currency))
    if topic == "interests":  # a keepsake or a thank-you needs no hobby
        return bool("personal" in brief.feel or brief.is_thanked or searches_hinted(scene.said, brief))
    return topic == "age" and mentions(scene.said, word_list("topics")["grown"])


def search(scene: Scene, heard: Heard, brief: Brief, changes: Json) -> Json:
    """Refinements add up: the last search's words and prices hold until something replaces them."""
    changes = changes or scene.noted
    is_same = not changes.keys() & {"relationship", *BUDGET, "currency"} and "budget" not in changes.get(
        "forget", ()
    )
    last = scene.facts.get("cards_found_with", {}) if "relationship" not in changes else {}
    low, high = (last.get(name) if is_same else None for name in ("min_price", "max_price"))
    prices = [scene.price(card).amount for card in scene.as_it_was]
    if (wish := heard.last("cheaper", "fancier")) and prices and "budget_max" not in changes:
        pointed = [scene.price(card).amount for card in wish.cards] or prices
        low, high = (
            (None, cheaper_than(pointed))
            if wish.act == "cheaper"
            else (round(float(mean(pointed)) + 0.01, 2), None)
        )
    elif prices and is_raised(scene, brief, changes):
        low = float(max(prices)) + 0.01
    if sought(heard):
        low = high = None
    if (size := bundle_size(scene, heard)) and brief.budget_max:
        low, high = None, round(float(brief.budget_max.amount) * 1.15 / size, 2)
    queries = _queries(scene, heard, brief, changes, last.get("queries", []))
    only_new = bool(heard.last("more", "like", "none", "reject", "feel", "skip")) or bool(low)
    return {
        "query": queries[0],
        "queries": queries[1:MAX_QUERIES],
        "min_price": low,
        "max_price": high,
        "only_new": only_new,
    }


def widen(scene: Scene, heard: Heard) -> Message | None:
    """A first request that finds too little gets general ideas too, rather than none."""
    first, *others = scene.results("search_gifts")
    is_enough = len(first["gifts"]) >= min(FEWEST, scene.brief.count or FEWEST)
    if (
        others
        or is_enough
        or scene.as_it_was
        or sought(heard)
        or not scene.brief.interests
        or "give_up" not in scene.tools
    ):
        return None
    return scene.call("search_gifts", query=", ".join(usual_phrases(scene.brief, use_interests=False)))


def is_raised(scene: Scene, brief: Brief, changes: Json) -> bool:
    """Whether there is now room for much dearer gifts than those on show."""
    if "relationship" in changes or not scene.as_it_was:
        return False
    dearest = max(scene.price(card).minor for card in scene.as_it_was)
    is_higher = "budget_max" in changes and brief.budget_max and brief.budget_max.minor > 1.1 * dearest
    return bool(is_higher or "budget" in changes.get("forget", ()))


def bundle_size(scene: Scene, heard: Heard) -> int | None:
    if wish := heard.last("bundle"):
        counts = (int(n.value) for n in numbers(wish.text) if not n.currency and 2 <= n.value <= 6)
        return next((count for count in counts if count != scene.brief.age), BUNDLE)
    is_still = scene.facts.get("cards_are_a_bundle") and not heard.last("person", "find", "kind", "like")
    return len(scene.as_it_was) if is_still else None


def _queries(scene: Scene, heard: Heard, brief: Brief, changes: Json, last: list[str]) -> list[str]:
    """The first query's gifts come first, and the next ones' fill what room is left."""
    usual = ", ".join(
        usual_phrases(
            brief, use_interests=not heard.last("surprise") and not _gives_up_on_tastes(scene, heard)
        )
    )
    if wish := heard.last("like"):
        details = scene.results("get_gift_details")
        model = details[-1]["gifts"][0] if details else (wish.meant(scene) or scene.as_it_was)[0]
        title = model.get("in_english", model["title"]).replace(",", " ")
        return [*model.get("interests", [])[:1], title]
    if names := sought(heard):
        if brief.interests and not (
            scene.as_it_was or heard.last("find")
        ):  # a need is second to what they love
            return [usual, ", ".join(names)]
        return [", ".join(names)] + [usual] * (not scene.as_it_was and bool(brief.interests))
    is_afresh = (
        (scene.by_hand and not scene.pressed)
        or changes.keys() & RESTARTS_THE_SEARCH
        or heard.last("bundle", "skip", "surprise")
    )
    queries = [usual] if is_afresh or "forget" in changes or not last else [*last, usual]
    if scene.as_it_was and "relationship" not in changes:
        lifted = [entry for entry in changes.get("forget", ()) if entry not in ("kind", "budget", *BUDGET)]
        if news := [*changes.get("interests", ()), *lifted]:
            queries = [", ".join(news), usual]
    if hints := searches_hinted(scene.said, brief):
        queries = [", ".join(hints), *queries]
    words = word_list("kinds")
    broad = ", ".join(words["broad"])
    queries = [query for query in queries if query != broad]
    queries += [words["searches"][feel] for feel in brief.feel[-1:] if feel in words["searches"]]
    if (
        brief.kind
        or brief.feel
        or bundle_size(scene, heard)
        or (scene.as_it_was and "relationship" not in changes)
    ):
        queries = [
            *list(dict.fromkeys(queries))[: MAX_QUERIES - 1],
            broad,
        ]  # for when their interests run out
    return list(dict.fromkeys(queries))


def _gives_up_on_tastes(scene: Scene, heard: Heard) -> bool:
    """ "Surprise me", said to cards or to nothing found, is no answer to a question."""
    return (
        bool(heard.last("skip"))
        and not scene.facts.get("answering")
        and not scene.pressed
        and not scene.cards
    )
