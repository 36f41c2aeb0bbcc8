"""Why each gift: something that the shopper said, and then what is particular to that gift."""

from collections import Counter

from agent.models.builtin.scene import Json, Scene
from data.text import word_list
from tools.shopping.brief import Brief
from tools.shopping.grounding import correction
from tools.shopping.state import Shopping


def with_reasons(scene: Scene, gifts: list[Json]) -> list[Json]:
    """As present_gifts takes them. A card that is on show keeps the reason that it has."""
    kept = sum(not found_by(gift) for gift in gifts)
    used: Counter[str] = Counter({"because": len(scene.as_it_was)} if kept else {})
    return [
        {"id": gift["id"], "reason": reason_for(scene, scene.brief, gift, used), "score": _score(gift, place)}
        if found_by(gift)
        else {"id": gift["id"]}
        for place, gift in enumerate(gifts)
    ]


def reason_for(scene: Scene, brief: Brief, row: Json, used: Counter[str]) -> str:
    """`used` counts the ties made so far, so that no two cards begin alike."""
    phrase = found_by(row)
    felt = next((feel for feel in reversed(brief.feel) if feel in row.get("feel", ())), None)
    if phrase in brief.interests:
        key = "because" if "for" in row else "because_close"
    elif phrase == brief.situation:
        key = f"because_{phrase}"
    elif phrase in (brief.occasion, brief.profession):
        key = "because_mentioned"
    elif phrase == "thank you":
        key = "because_thanks"
    elif is_general(phrase):
        key = "because_felt" if felt else "because_kind" if brief.kind else "because_anyone"
    else:
        key = "because_asked" if "for" in row else "because_similar"
    values = {"kind": brief.written("kind", scene.language), "feel": felt and scene.words(f"feel_{felt}")}
    ties = scene.words(key, it=scene.term(phrase), who=who(scene, brief), **values)
    tie = ties[used[key] % len(ties)]
    used[key] += 1
    tip = row.get("tip", "")
    parts = (
        tie[:1].upper() + tie[1:],
        felt and key != "because_felt" and scene.words(f"because_{felt}"),
        None if correction(tip, Shopping()) else tip,  # or the whole set would be refused
    )
    return " ".join(part for part in parts if part)[:400]


def found_by(gift: Json) -> str:
    """The phrase that a search's row matched. A card on show has none."""
    return str(gift.get("for") or gift.get("close_to") or "")


def is_general(phrase: str) -> bool:
    """Searched for on the planner's own initiative."""
    words = word_list("kinds")
    return phrase in words["broad"] or phrase in ", ".join(words["searches"].values()).split(", ")


def who(scene: Scene, brief: Brief) -> str:
    """ "your father", a name, or "this person"."""
    if brief.name or brief.relationship in (None, "self"):
        return brief.name or str(scene.words("yourself" if brief.relationship else "this_person"))
    relationship = scene.term(brief.relationship or "")
    is_plural = (brief.relationship or "").endswith(("ts", "ds", "rs", "ws", "children"))
    return str(scene.words("your_plural" if is_plural else "your", it=relationship))


def _score(row: Json, place: int) -> float:
    return round(
        (0.6 if is_general(found_by(row)) else 0.95 if "for" in row else 0.7) - 0.03 * place,
        2,
    )
