"""Says what was understood, so that a misreading shows at once."""

from collections.abc import Iterator

from agent.models.builtin.replying.reasons import who
from agent.models.builtin.scene import Json, Scene
from tools.shopping.brief import BUDGET
from tools.shopping.revision import MAX_INTERESTS, among

SOON = 90  # days. A date further off rules nothing out.


def acknowledge(scene: Scene) -> str:
    """What this turn changed. With a person's first cards, all that is known of them."""
    changes = scene.noted
    is_first = not scene.as_it_was or "relationship" in changes
    if is_first and not scene.results("search_gifts"):
        return ""
    parts = list(_parts(scene, scene.brief.describe() if is_first else changes, is_first))
    sentences = []
    if parts and is_first and scene.brief.who:
        sentences.append(scene.words("ack_first", who=who(scene, scene.brief), parts=", ".join(parts)))
    elif parts:
        sentences.append(scene.words("ack", parts=parts))
    left_out = [entry for entry in changes.get("interests", ()) if not among(entry, scene.brief.interests)]
    if left_out and len(scene.brief.interests) == MAX_INTERESTS:
        sentences.append(scene.words("too_many_interests", most=MAX_INTERESTS, interests=left_out))
    return " ".join(sentence[:1].upper() + sentence[1:] for sentence in sentences)


def recap(scene: Scene) -> str:
    parts = ", ".join(_parts(scene, scene.brief.describe(), True))
    key = "recap" if parts else "introduce"
    return str(scene.words(key, who=who(scene, scene.brief), parts=parts))


def _parts(scene: Scene, changes: Json, is_first: bool) -> Iterator[str]:
    brief, forgotten = scene.brief, changes.get("forget", ())
    for name in ("age", "profession", "occasion"):
        if name in changes and (value := brief.written(name, scene.language)):
            yield scene.words(f"ack_{name}", it=value)
    for name, held in (("interests", brief.interests), ("avoid", brief.avoid)):
        if entries := [scene.term(entry) for entry in changes.get(name, ()) if among(entry, held)]:
            yield scene.words(f"ack_{name}", it=entries[:8])
    if changes.keys() & {*BUDGET, "currency", "no_limit"} or "budget" in forgotten:
        low, high = brief.budget_min, brief.budget_max
        key = "range" if low and high else "up_to" if high else "from" if low else "none"
        budget = scene.words(f"budget_{key}", low=low, amount=high or low)
        yield budget if is_first else scene.words("ack_now", it=budget)
    if "needed_by" in changes and brief.needed_by and (brief.needed_by - scene.today).days < SOON:
        yield scene.words("ack_needed_by", day=brief.needed_by)
    for name in ("country", "kind", "feel"):
        if name in changes and (value := brief.written(name, scene.language)):
            yield scene.words(f"ack_{name}", it=value)
    if "kind" in forgotten:
        yield scene.words("ack_any_kind")
    if lifted := [entry for entry in forgotten if entry not in ("kind", "budget", *BUDGET)]:
        yield scene.words("ack_lifted", it=[*map(scene.term, lifted)])
