"""Chooses the cards from a search's results and those on show, and says what they are."""

from itertools import combinations
from statistics import mean

from agent.models.builtin.hearing.facts import sought
from agent.models.builtin.hearing.wishes import REFINING, Heard, Wish
from agent.models.builtin.replying.reasons import found_by, with_reasons
from agent.models.builtin.replying.searching import bundle_size, is_raised
from agent.models.builtin.scene import Json, Scene
from agent.models.protocol import Message
from data.money import Money
from data.text import word_list
from tools.shopping.present_gifts import FEWEST, MOST, USUAL_COUNT
from tools.shopping.search_gifts import in_turn

ONLY_NARROWS = {
    "avoid",
    "rejected",
    "age",
    "needed_by",
    "country",
    "closeness",
    "gender",
    "budget_max",
    "currency",
    "forget",
    "quote",
    "occasion",
    "profession",
}
LEADING = 3  # new cards in front of the old ones


def present(scene: Scene, heard: Heard, lines: list[str]) -> Message:
    searches = scene.results("search_gifts")
    rows = in_turn([each["gifts"] for each in searches])
    first_found = {row["id"]: row for each in reversed(searches) for row in each["gifts"]}
    rows = [row for row in rows if row is first_found[row["id"]]]
    if size := bundle_size(scene, heard):
        return _bundle(scene, rows, size, lines) or _nothing_fits(scene, heard, lines)
    names = sought(heard)
    if names and not any(row.get("for") in names for row in rows):
        lines = [*lines, scene.words("absent", interests=[*map(scene.term, names)]), *_near_misses(scene)[:1]]
        if not rows:
            return _nothing_fits(scene, heard, lines, is_said=True)
    wanted = min(scene.brief.count or USUAL_COUNT, MOST)
    chosen = _arranged(scene, heard, rows, wanted)
    if (
        [gift["id"] for gift in chosen] == [card["id"] for card in scene.as_it_was]
        and not heard.last(*REFINING)
        and chosen
    ):
        text = " ".join([*lines, scene.words("still_fit")])
        return (
            scene.tell(text)
            if scene.withdrawn
            else scene.call("present_gifts", gifts=with_reasons(scene, chosen), message=text)
        )
    if not chosen or (scene.cards == scene.as_it_was and all(gift in scene.cards for gift in chosen)):
        return _nothing_fits(scene, heard, lines)
    is_delicate = "situation" in scene.noted or (scene.brief.situation and not scene.as_it_was)
    opening = [scene.words(f"intro_{scene.brief.situation}")] if is_delicate else []  # before any business
    remarks = [
        line
        for line in _remarks(scene, heard, chosen, wanted)
        if not (opening and line == scene.words("intro"))
    ]
    message = " ".join([*opening, *lines, *remarks])
    return scene.call("present_gifts", gifts=with_reasons(scene, chosen), message=message)


def present_again(scene: Scene, wish: Wish, gone_back: Json) -> Message:
    lines = [scene.words("undone" if wish.act == "undo" else "earlier_cards")]
    lines += [scene.words("some_no_longer_fit")] * bool(gone_back["no_longer_fit"])
    gifts = [{"id": id_} for id_ in gone_back["present_again"]]
    return scene.call("present_gifts", gifts=gifts, message=" ".join(lines))


def _arranged(scene: Scene, heard: Heard, rows: list[Json], wanted: int) -> list[Json]:
    """A card that the shopper did not object to stays, where the request allows."""
    changes, old = scene.noted, scene.cards
    if scene.brief.feel:
        rows = sorted(rows, key=lambda row: scene.brief.feel[-1] not in row.get("feel", ()))
    new = [row for row in rows if row["id"] not in _ids(old)]
    apt = [row for row in rows if heard.last("surprise") or not _is_padding(row, scene)]
    # A shop marks nothing as a general favourite, and a first showing is not filled with just anything.
    padding = [row for row in rows if row not in apt and ("for" in row or scene.as_it_was)]
    rows = apt + padding[: max(0, (FEWEST if apt or old else wanted) - len(apt))]
    if wish := heard.last("fancier", "cheaper"):
        if not old or "budget_max" in changes:
            return rows[:wanted]
        average, sign = mean(scene.price(card).minor for card in old), 1 if wish.act == "fancier" else -1
        return (
            (
                rows
                + [
                    c
                    for c in old
                    if c["id"] not in _ids(rows) and sign * (scene.price(c).minor - average) > 0
                ]
            )[:wanted]
            if rows
            else []
        )
    if heard.last("more", "none", "like", "feel", "kind", "skip", "surprise", "shops") or not scene.as_it_was:
        return rows[:wanted]
    if (scene.by_hand and not scene.pressed) or {"relationship", "situation"} & changes.keys():
        return rows[:wanted]
    is_loosened = is_raised(scene, scene.brief, changes) or set(changes.get("forget", ())) - {
        "budget_min",
        "budget_max",
    }
    if changes.keys() <= ONLY_NARROWS and not is_loosened and not sought(heard):
        spare = iter(new)
        kept = (card if card in old else next(spare, None) for card in scene.as_it_was)
        return [card for card in kept if card]
    if sought(heard) or len(scene.brief.interests) == len(changes.get("interests", ())) > 0:
        return (rows + [card for card in old if card["id"] not in _ids(rows)])[:wanted]
    new = [row for row in new if row in rows and (row in apt or len(old) < FEWEST)]
    return (new[:LEADING] + old + new[LEADING:])[:wanted]


def _is_padding(gift: Json, scene: Scene) -> bool:
    """A general favourite, for someone whose interests are known."""
    brief, phrase = scene.brief, found_by(gift)
    is_general = phrase in word_list("kinds")["broad"] and phrase not in brief.interests
    return bool(is_general and brief.interests and not (brief.kind or brief.feel))


def _ids(gifts: list[Json]) -> set[str]:
    return {gift["id"] for gift in gifts}


def _remarks(scene: Scene, heard: Heard, chosen: list[Json], wanted: int) -> list[str]:
    brief, changes = scene.brief, scene.noted
    replaced = len(_ids(chosen) - _ids(scene.as_it_was))
    is_few = len(chosen) < (wanted if brief.count else FEWEST)
    wish = heard.last("cheaper", "fancier", "like", "more", "none", "shops")
    if is_few:
        lines = [scene.words("few", count=len(chosen)), *_near_misses(scene)[:1], _what_to_relax(scene)]
    elif sought(heard) and not any(gift.get("for") in sought(heard) for gift in chosen):
        lines = [scene.words("closest")]
    elif wish and scene.as_it_was:
        lines = [scene.words(f"intro_{wish.act}")]
    elif scene.as_it_was and replaced < len(chosen) and "relationship" not in changes:
        lines = [
            scene.words(
                "replaced_one" if replaced == 1 else "replaced" if replaced else "removed", count=replaced
            )
        ]
    else:
        lines = [scene.words("intro")]
    if any(_is_padding(gift, scene) for gift in chosen):
        lines += [scene.words("some_are_general"), *_near_misses(scene)[: not (scene.as_it_was or is_few)]]
    if (brief.count or 0) > MOST:
        lines.append(scene.words("at_most", count=MOST))
    if absent := _absent(scene, heard):
        lines.append(scene.words("absent", interests=absent))
    if (floor := brief.budget_min) and any(scene.price(gift).amount < floor.amount for gift in chosen):
        lines.append(scene.words("below_range"))
    return lines


def _bundle(scene: Scene, rows: list[Json], size: int, lines: list[str]) -> Message | None:
    """The best-ranked few that fit the budget together. A card that still fits stays in."""
    budget = scene.brief.budget_max
    kept = scene.cards if scene.facts.get("cards_are_a_bundle") and scene.cards != scene.as_it_was else []
    pool = (kept + [row for row in rows if row["id"] not in _ids(kept)])[:12]
    for count in range(size, 1, -1):
        for places in sorted(combinations(range(len(pool)), count), key=sum):
            prices = [scene.price(pool[place]) for place in places]
            total = Money(minor=sum(price.minor for price in prices), currency=prices[0].currency)
            if not (budget and total.exceeds(budget)):
                message = " ".join([*lines, scene.words("intro_bundle", count=count, total=total)])
                gifts = with_reasons(scene, [pool[place] for place in places])
                return scene.call("present_gifts", gifts=gifts, message=message, together=True)
    return None


def _nothing_fits(scene: Scene, heard: Heard, lines: list[str], is_said: bool = False) -> Message:
    absent, wish = _absent(scene, heard), heard.last("cheaper", "fancier")
    if is_said:
        why = []
    elif scene.cards:
        why = [scene.words(f"no_{wish.act if wish else 'more'}"), *_near_misses(scene)]
    elif absent and len(absent) == len(scene.brief.interests):
        why = [scene.words("absent", interests=absent)]
    else:
        kind = scene.brief.written("kind", scene.language)
        why = [
            scene.words("nothing_of_kind", kind=kind) if kind else scene.words("nothing"),
            *_near_misses(scene),
        ]
    text = " ".join([*lines, *why, *[_what_to_relax(scene)] * (not is_said or not scene.cards)])
    return (
        scene.tell(text)
        if scene.cards or "give_up" not in scene.tools
        else scene.call("give_up", reason=text[:600])
    )


def _absent(scene: Scene, heard: Heard) -> list[str]:
    unknown = [phrase for each in scene.results("search_gifts") for phrase in each.get("not_in_catalog", ())]
    is_news = scene.noted.get("interests", ()) if scene.as_it_was else scene.brief.interests
    return [scene.term(phrase) for phrase in unknown if phrase in is_news and phrase not in sought(heard)]


def _near_misses(scene: Scene) -> list[str]:
    misses = [miss for each in scene.results("search_gifts") for miss in each.get("near_misses", ())]
    return [
        scene.words("near_miss", title=m["title"], price=scene.price(m), but=m["but"]) for m in misses[:2]
    ]


def _what_to_relax(scene: Scene) -> str:
    brief, ways = scene.brief, []
    if brief.budget_max:
        ways.append(scene.words("relax_budget", budget=brief.budget_max))
    ways += [scene.words(f"relax_{name}") for name in ("needed_by", "kind", "avoid") if getattr(brief, name)]
    return str(scene.words("relax", ways=", ".join([*ways, scene.words("relax_interests")])))
