"""What the shopper wants: each part of their message, with its likeliest act given where things stand."""

from dataclasses import replace
from functools import lru_cache

from agent.models.builtin.hearing.doubts import weighed
from agent.models.builtin.hearing.pointing import Pointer, lone_digits, masked, pointers
from agent.models.builtin.hearing.splitting import ORDERING, QUOTED, split
from agent.models.builtin.hearing.wishes import (
    ASIDES,
    ASKING,
    GOING_BACK,
    OF_A_CARD,
    TELLING,
    Heard,
    Wish,
)
from agent.models.builtin.learned.acts import Odds, guess
from agent.models.builtin.learned.language import is_foreign
from agent.models.builtin.learned.pastimes import implied_by
from agent.models.builtin.listing.hearing import cued
from agent.models.builtin.listing.weighing import about_the_list
from agent.models.builtin.noting import reading_of
from agent.models.builtin.reader import Reading
from agent.models.builtin.scene import Scene
from data.catalog.embeddings import Embedder
from data.text import mentions, word_list
from data.vocabulary import term_in
from tools.shopping.revision import among
from tools.shopping.state import Said

ALIKE = (TELLING, ("more", "none", "feel"), GOING_BACK[:2], ASKING, ORDERING, ASIDES)
SURE, SURE_TO_ACT, SURE_BESIDE_ANOTHER, SURE_OF_THE_WHOLE = 0.4, 0.5, 0.5, 0.6


def understand(scene: Scene, embedder: Embedder | None) -> Heard:
    heard = _asked_for(scene, embedder)
    told = "".join(wish.text for wish in heard.all("tell", "person")) if scene.as_it_was else scene.said
    return replace(heard, pastimes=implied_by(told, embedder)) if told else heard


def _asked_for(scene: Scene, embedder: Embedder | None) -> Heard:
    if press := scene.pressed:
        cards = tuple(card for card in scene.as_it_was if card["id"] == press.card)
        return Heard((Wish(press.wish, pointers=(Pointer(0, 0, cards),) if cards else ()),))
    if is_foreign(scene.said) and not (
        reading_of(scene.unanswered[-1]).relationship or scene.known_people or cued(scene.said, "list")
    ):
        return Heard((Wish("foreign", scene.said),))
    wishes = _sharing_cards([wish for said in scene.unanswered for wish in _wishes(said, scene, embedder)])
    if wishes and "update_list" in scene.tools and not scene.by_hand:
        said = scene.unanswered[-1]
        whole = wishes[0] if len(wishes) == 1 else _wish(said, pointers(said.text, scene), scene, embedder)
        if listing := about_the_list(scene, wishes, replace(whole, text=said.text)):
            return Heard(tuple(listing))
    wishes = [wish for wish in wishes if wish.family != "list"] or [
        replace(wish, act="tell", odds=0) for wish in wishes
    ]
    wishes = [wish for each in wishes if (wish := _as_things_stand(each, wishes, scene))]
    if not wishes:
        return Heard()
    if not scene.as_it_was:
        wishes += _of_the_whole(scene.said, wishes, embedder)
    if (
        [wish.act for wish in wishes] == ["praise"]
        and wishes[0].cards
        and mentions(scene.said, word_list("pointing")["choosing"])
    ):
        return Heard((replace(wishes[0], act="choose"),))
    acting = [wish for wish in wishes if wish.family not in ASIDES]
    if sure := [wish for wish in acting if wish.odds >= SURE_BESIDE_ANOTHER]:
        return Heard(tuple(wish for wish in wishes if wish in sure or wish.family in (*TELLING, *ASIDES)))
    best = max(acting or wishes, key=lambda wish: wish.odds)
    if best.odds < (SURE_TO_ACT if best.family in (*ORDERING, *GOING_BACK) else SURE) and scene.as_it_was:
        is_a_count = reading_of(scene.unanswered[-1]).count  # "just three ideas"
        return Heard((Wish("tell", scene.said),)) if is_a_count else Heard(doubt=best)
    return Heard(tuple(wish for wish in wishes if wish is best or wish.family in (*TELLING, *ASIDES)))


def _of_the_whole(text: str, parts: list[Wish], embedder: Embedder | None) -> list[Wish]:
    """A request can be about a loss, or for something homemade, though none of its parts says so alone."""
    odds, _ = _odds(text, text, embedder)
    wanted = [
        act
        for act in sorted(odds, key=odds.__getitem__)[-2:]
        if act.partition("/")[0] in ("situation", "kind", "feel")
    ]
    if len({act.partition("/")[0] for act in wanted}) < len(wanted):
        wanted = wanted[1:]
    is_sure = (
        sum(odds[act] for act in wanted) > SURE_OF_THE_WHOLE
    )  # "homemade, and sentimental" shares its odds
    heard = {part.act for part in parts if part.own_odds > 0.8}
    return [Wish(act) for act in wanted if is_sure and odds[act] > 0.2 and act not in heard]


def _as_things_stand(wish: Wish, all_wishes: list[Wish], scene: Scene) -> Wish | None:
    """The same words do another thing, or nothing, without cards or without an order."""
    ordered = [item["id"] for item in (scene.withdrawn or {}).get("items", ())]
    is_moving_on = any(each.act == "person/next" for each in all_wishes) and not wish.pointers
    has_other_news = any(each.family in TELLING for each in all_wishes)
    if wish.family in (*ORDERING, "like", "reject") and (is_moving_on or not scene.as_it_was):
        return None if has_other_news or is_moving_on else replace(wish, act="pick")
    if wish.family in ORDERING and len(all_wishes) > 1 and _only_names_cards(wish):
        is_asking = any(
            each.family in ASKING and not each.text[each.pointers[0].start : each.pointers[0].end]
            for each in all_wishes
            if each.pointers
        )
        if is_asking or wish.is_unclear:  # "the second, what is it made of?"
            return None
    if wish.family in ORDERING and mentions(scene.said, word_list("pointing")["not_yet"]):
        return replace(wish, act="cancel" if ordered and not wish.pointers else "praise")
    if wish.family in ORDERING and any(each.act == "cancel" for each in all_wishes[all_wishes.index(wish) :]):
        return None
    if (
        wish.act == "quantity"
        and not ordered
        and (digits := lone_digits(wish.text, scene.as_it_was))
        and not (wish.pointers or scene.in_focus)
    ):
        return replace(wish, act="choose", pointers=tuple(digits))
    if wish.act == "remove" and not any(card["id"] in ordered for card in wish.cards) and wish.cards:
        return replace(wish, act="reject")
    if (
        wish.act == "reject"
        and len(ordered) > 1
        and wish.cards
        and all(card["id"] in ordered for card in wish.cards)
    ):
        return replace(wish, act="remove")
    return wish


def _only_names_cards(wish: Wish) -> bool:
    return (
        bool(wish.pointers)
        and len(masked(wish.text, list(wish.pointers)).split()) <= 2 * len(wish.pointers) + 1
    )


def _sharing_cards(wishes: list[Wish]) -> list[Wish]:
    """In "the kettle is lovely, I'll take it", the second part has the first one's card."""
    shared, latest = [], next((wish.pointers for wish in wishes if wish.pointers), ())
    for wish in wishes:
        is_bare = wish.family in OF_A_CARD and not wish.pointers and wish.act not in ("pick", "ask/which")
        borrowed = [replace(each, start=0, end=0) for each in latest[0 if wish.family in ASKING else -1 :]]
        shared.append(replace(wish, pointers=tuple(borrowed)) if is_bare else wish)
        latest = wish.pointers or latest
        if wish.act == "reject":  # "not the mug but the kettle"
            latest = tuple(
                each for each in latest if wish.denied and each.cards[:1] != tuple(wish.denied[:1])
            )
    return shared


def _wishes(said: Said, scene: Scene, embedder: Embedder | None) -> list[Wish]:
    text = said.text
    wishes: list[Wish] = []
    found = pointers(QUOTED.sub(lambda quoted: " " * len(quoted[0]), text), scene)
    for start, end in split(text, [(each.start, each.end) for each in found if each.by != "word"]):
        inside = [
            replace(p, start=p.start - start, end=p.end - start) for p in found if start <= p.start < end
        ]
        wish = _wish(replace(said, text=text[start:end]), inside, scene, embedder)
        has_no_end = wish.family == "note" and wish.detail != "remove" and not QUOTED.search(wish.text)
        if has_no_end:  # the rest of the message is about the note too
            return [*wishes, replace(wish, text=text[start:])]
        wishes.append(wish)
    return wishes


def _wish(said: Said, found: list[Pointer], scene: Scene, embedder: Embedder | None) -> Wish:
    text, reading = said.text, reading_of(said)
    if not any(map(str.isalnum, text)):
        return Wish("chatter", text)
    if said.answering and not found and "?" not in text and reading != Reading(language=reading.language):
        (odds,) = guess([text])  # it answers the question, though it may do more
        if max(odds, key=odds.__getitem__).partition("/")[0] in (*OF_A_CARD, *ASIDES):
            return Wish("tell", text)
    # "The garden" may be a card or a garden, so the message is read both ways.
    as_typed, as_cards = _odds(text, masked(text, found), embedder)
    trust = max((_trust(pointer, said, reading) for pointer in found), default=0)
    odds = weighed(
        {act: trust * as_cards[act] + (1 - trust) * as_typed[act] for act in as_typed}, said, found, scene
    )
    ranked = sorted(odds, key=odds.__getitem__, reverse=True)
    wish = Wish(ranked[0], text, rivals=tuple(ranked[:3]))
    alike: tuple[str, ...] = next((group for group in ALIKE if wish.family in group), (wish.family,))
    if wish.family in ORDERING and (found or len(scene.in_focus) == 1):  # assent, with a card in mind
        alike += ("yes",)
    sure = sum(share for act, share in odds.items() if act.partition("/")[0] in alike) / sum(odds.values())
    plain = [pointer for pointer in found if pointer.by != "word"]
    if wish.family in OF_A_CARD and wish.family != "quantity" and not plain and wish.act != "ask/which":
        plain = found or lone_digits(text, scene.as_it_was)
    return replace(wish, odds=sure, own_odds=odds[wish.act] / sum(odds.values()), pointers=tuple(plain))


def _trust(pointer: Pointer, said: Said, reading: Reading) -> float:
    """That these words really name a card."""
    words = said.text[pointer.start : pointer.end]
    is_topic = " " not in words and any(
        among(words, [name, term_in("fr", name)]) for name in (*reading.interests, *reading.avoid)
    )
    is_most_of_it = len(said.text.split()) <= 3
    is_asking = "?" in said.text or mentions(said.text, word_list("pointing")["asking"])
    return {"place": 0.8, "price": 0.3 if is_asking else 0.7, "name": 0.45 if is_topic else 0.85}.get(
        pointer.by, 0.6 if is_most_of_it else 0.25
    )


@lru_cache(maxsize=1024)
def _odds(as_typed: str, as_cards: str, embedder: Embedder | None) -> tuple[Odds, Odds]:
    """Kept, so that every step of a run reads the message alike, though the embeddings load meanwhile."""
    odds = guess(list(dict.fromkeys([as_typed, as_cards])), embedder)
    return odds[0], odds[-1]
