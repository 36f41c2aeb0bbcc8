"""The message for the gift's card: taken down, suggested from a few written ones, or amended."""

import re

from rapidfuzz import fuzz

from agent.models.builtin.hearing.splitting import QUOTED
from agent.models.builtin.hearing.wishes import ORDERING, Heard, Wish
from agent.models.builtin.noting import reading_of
from agent.models.builtin.scene import Scene
from data.phrases import messages
from data.text import SENTENCE, mentions, word_list
from tools.checkout.order import MAX_NOTE
from tools.shopping.state import Said

NAME = r"((?:(?:Uncle|Aunt|Auntie|Tata|Tonton) )?[A-ZÀ-Ý][\w-]+(?: (?:and|et|&) [A-ZÀ-Ý][\w-]+)?)"
SENDER = re.compile(
    rf"(?i:\bfrom|\bsign(?:ed)?(?: it)?|de la part d[e']|\bsign[ée]|\bi'?m|my name is) ?{NAME}"
)
ADDRESSEE = re.compile(
    rf"(?i:name(?:'s| is|s are)|s'appellent|\bcalled|\bfor|\bto|s'appelle|\bpour|\bà) {NAME}"
)


def note_for(scene: Scene, heard: Heard, note: str | None, is_ordering: bool) -> tuple[str | None, str]:
    """The order's note after this message, and what to say of it."""
    wish = heard.last("note")
    if not wish:
        return note or _waiting(scene), ""
    if wish.detail == "remove":
        return None, scene.words("note_removed")
    note = note or _waiting(scene)
    dictated = (
        _dictated(_own_words(scene, heard, wish), wish.detail == "set") if wish.detail != "change" else None
    )
    new = dictated or (_amended(scene, note) if wish.detail == "change" and note else _suggested(scene, note))
    if not new:
        return note, scene.words("how_to_note")
    if len(new) > MAX_NOTE:
        return note, scene.words("note_too_long", limit=MAX_NOTE)
    key = "note_waiting" if not is_ordering else "note_taken" if dictated else "note_suggested"
    return new, scene.words(key, note=new)


def _own_words(scene: Scene, heard: Heard, wish: Wish) -> str:
    """A message that is nothing but a note may have been cut up as if it were talk."""
    is_introduced = QUOTED.search(wish.text) or mentions(wish.text, word_list("listings")["dictating"])
    return wish.text if is_introduced or heard.last(*ORDERING) else scene.said


def _waiting(scene: Scene) -> str | None:
    """A note that was settled before any gift was chosen."""
    before, _, after = scene.words("note_waiting").partition("{note}")
    found = (
        re.search(f"{re.escape(before)}(.*){re.escape(after)}", reply, re.DOTALL) for reply in scene.replies
    )
    return next((match[1] for match in found if match), None)


def _dictated(text: str, is_expected: bool) -> str | None:
    """What follows "the card should say". Where they seem to want a suggestion, it must be plainly theirs."""
    if quoted := QUOTED.search(text):
        return quoted[1] or quoted[2]
    words = word_list("listings")
    verbs, frames, endings = ("|".join(words[name]) for name in ("dictating", "around_a_note", "the_card"))
    lead = re.match(r"(?:[^:.!?]{0,70}:)\s*(?=\S)", text) or re.match(
        rf"(?i)[^.!?]{{0,70}}?\b(?:{verbs})\b(?:[ ,-]+(?:{verbs}|{frames})\b)*[ ,]*", text
    )
    note = re.sub(rf"(?i)(?:[ ,]+(?:{endings}))+\W*$", "", text[lead.end() if lead else 0 :]).strip()
    is_a_request = mentions(" ".join(note.split()[:6]), words["a_note"]) and not (lead and note[0].isupper())
    is_theirs = is_expected or (lead and note[:1].isupper())
    return note if note and is_theirs and not is_a_request else None


def _suggested(scene: Scene, last: str | None) -> str:
    """Asked again, it gives the next one."""
    brief, text, tones = scene.brief, scene.said, word_list("listings")["tones"]
    occasion = reading_of(Said(text, scene.today, None)).occasion
    wanted = re.sub(r"(?i)\b(?:not|nothing|no|pas|rien)\b[^,.]*", "", text)  # "nothing too cheesy"
    tone = next((tone for tone, words in tones.items() if mentions(wanted, words)), None)
    is_delicate = brief.situation in ("bereavement", "dementia")
    topics = [
        brief.situation if is_delicate else None,
        occasion if occasion == "get well" else None,
        tone,
        occasion,
        brief.situation,
        brief.occasion,
        "any",
    ]
    key = next(
        key for topic in topics if (key := f"notes_{topic}".replace(" ", "_")) in messages(scene.language)
    )
    written = scene.words(key)
    note = written[
        (next((at for at, each in enumerate(written) if each in (last or "")), -1) + 1) % len(written)
    ]
    sender, to = SENDER.search(text), ADDRESSEE.search(text)
    name = to[1] if to else brief.name
    note = scene.words("note_to", name=name, note=note) if name else note
    return str(scene.words("note_from", name=sender[1], note=note) if sender else note)


def _amended(scene: Scene, note: str) -> str | None:
    text, words = scene.said, word_list("listings")
    quoted = [each[1] or each[2] for each in QUOTED.finditer(text)]
    if len(quoted) == 2 and (old := next((each for each in quoted if each in note), None)):
        return note.replace(old, quoted[1 - quoted.index(old)])
    swap = re.search(r"(?i)\b(?:change|replace|swap|remplace[rz]?) (.+?) (?:to|with|for|par) ([^,]+)", text)
    if swap and (old := re.search(re.escape(swap[1]), note, re.IGNORECASE)) and len(swap[1]) > 2:
        return note.replace(old[0], swap[2].strip(" ."), 1)
    names = re.findall(r"(?<!^)\b[A-ZÀ-Ý][\w-]{2,}", text)
    respelt = [
        (fuzz.ratio(old.lower(), new.lower()), old, new)
        for old in re.findall(r"[\w-]{3,}", note)
        for new in names
        if new not in note.replace(",", " ").split()
    ]
    if respelt and (best := max(respelt))[0] >= 60:
        return re.sub(rf"\b{re.escape(best[1])}\b", best[2], note)
    if instead := re.search(
        r"(?i)\b(?:change (?:it|that|the \w+) to|make it say|just (?:say|put)|remplace par|mets plutôt) (.+)",
        text,
    ):
        return next(iter(quoted), instead[1])
    if mentions(text, words["adding"]) and (extra := next(iter(quoted), None) or _added(text)):
        return f"{note} {extra}"
    if sender := SENDER.search(text):
        return str(scene.words("note_from", name=sender[1], note=note))
    if mentions(text, words["shorter"]) and len(sentences := SENTENCE.findall(note)) > 1:
        return str(sentences[0].strip())
    wants_another = any(
        mentions(text, tone) for tone in (*words["tones"].values(), words["shorter"], words["another"])
    )
    return _suggested(scene, note) if wants_another else next(iter(quoted), None)


def _added(text: str) -> str | None:
    words = word_list("listings")
    extra = re.split(rf"(?i)\b(?:{'|'.join(words['adding'])})\b", text)[-1]
    return re.split(rf"(?i)\b(?:{'|'.join(words['the_card'])})\b", extra)[0].strip(" :,.") or None
