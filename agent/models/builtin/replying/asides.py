"""The planner's replies when nothing is to be done: small talk, and questions of its own."""

from agent.models.builtin.hearing.counting import counts
from agent.models.builtin.hearing.wishes import ASKING, OF_A_CARD, TELLING, Heard, Wish
from agent.models.builtin.replying.acknowledging import recap
from agent.models.builtin.scene import Scene
from agent.models.protocol import Message
from data.phrases import messages
from data.text import mentions, word_list
from tools.checkout.create_checkout_draft import CHECKOUT

SURELY_ASIDE = 0.75
MOST_TELLING_FIRST = (
    "foreign",
    "charged",
    "recap",
    "remember",
    "help",
    "offtopic",
    "thanks",
    "praise",
    "no",
    "yes",
    "hello",
)


def reply(scene: Scene, heard: Heard, lines: list[str]) -> Message:
    wish = next(filter(None, map(heard.last, MOST_TELLING_FIRST)), None)
    if lines and not (wish and wish.act in ("charged", "recap", "remember")):
        return scene.tell("\n\n".join(lines))
    if heard.last("person/next"):
        return scene.ask(scene.words("ask_recipient"), scene.words("chips_recipient"))
    if heard.last(*TELLING) and not wish:
        return scene.tell(scene.words("nothing_to_note"))
    if heard.last(*ASKING):
        return scene.tell(scene.words("no_cards_yet"))
    act = wish.act if wish else "chatter"
    if (
        scene.cards
        and act not in ("charged", "recap", "foreign")
        and all(each.odds < SURELY_ASIDE for each in heard.wishes[-1:])
    ):
        return scene.tell(scene.words("anything_to_change"))
    if wish and act == "praise" and len(wish.cards) == 1 and not scene.withdrawn:
        options = [scene.words("chip_choose", card=wish.cards[0]["title"]), scene.words("chip_more")]
        return scene.ask(scene.words("offer", card=scene.name(wish.cards[0])), options)
    if act == "yes" and (offered := _offered(scene)):
        return scene.call(CHECKOUT, items=[{"id": offered}])
    if act in ("yes", "praise") and scene.withdrawn:
        return scene.tell(scene.words("press_approve"))
    if act == "no" and scene.withdrawn and len(heard.wishes) == 1:
        return scene.say(scene.words("rejected"))
    again = scene.words(f"ask_{topic}") if (topic := scene.facts.get("answering")) else ""
    return scene.tell(" ".join([*lines, _words_for(act, scene), again]).strip())


def ask_what_was_meant(scene: Scene, doubt: Wish) -> Message:
    """The likeliest readings, each as a sentence that it is sure to understand."""
    card = next((card["title"] for card in doubt.meant(scene)), None)
    keys = [
        f"chip_{act.replace('/', '_')}"
        for act in doubt.rivals
        if card or act.partition("/")[0] not in OF_A_CARD or act == "pick"
    ]
    keys = [key for key in (*keys, "chip_more", "chip_pick") if key in messages(scene.language)]
    options = [scene.words(key, card=card) for key in dict.fromkeys(keys)]
    return scene.ask(scene.words("unsure"), options[:4])


def ask_which(scene: Scene, heard: Heard) -> Message | None:
    """For an act on a card, where it is not clear which."""
    wishes = heard.all("choose", "add", "like", "reject", "quantity")
    if (
        scene.since
        or not scene.as_it_was
        or any(wish.cards and not wish.is_unclear for wish in heard.all("choose", "add") or wishes)
    ):
        return None
    for wish in wishes:
        cards = wish.meant(scene)
        is_one_of_several = (
            len(cards) > 1 and cards == scene.in_focus and not wish.pointers and not scene.withdrawn
        )
        if (
            wish.is_unclear
            or not (cards or scene.withdrawn)
            or (is_one_of_several and not _means_several(wish))
        ):
            key = "chip_choose" if wish.act == "quantity" else f"chip_{wish.act}"
            count = next(iter(counts(wish, scene.as_it_was).values()), None)
            titles = [(f"{count} × " if count else "") + card["title"] for card in cards or scene.as_it_was]
            return scene.ask(scene.words("which"), [scene.words(key, card=title) for title in titles])
    return None


def _means_several(wish: Wish) -> bool:
    return mentions(wish.text, word_list("pointing")["sets"]["several"])


def _offered(scene: Scene) -> str | None:
    """The card that "yes" takes: the one just offered, or the only one just spoken of."""
    offered = scene.advised or (
        scene.in_focus if scene.asked or mentions(scene.said, word_list("pointing")["go_ahead"]) else []
    )
    is_open = len(offered) == 1 and not scene.withdrawn and CHECKOUT in scene.tools
    return str(offered[0]["id"]) if is_open else None


def _words_for(act: str, scene: Scene) -> str:
    if act == "recap":
        return recap(scene)
    if act == "charged":
        return str(scene.words("charged_draft" if scene.facts.get("drafts") else "charged"))
    if act in ("thanks", "remember", "offtopic", "foreign"):
        return str(scene.words(act))
    if not scene.cards:
        return "" if scene.facts.get("answering") and act != "help" else str(scene.words("introduce"))
    if act in ("chatter", "hello", "no"):
        is_sombre = scene.brief.situation in ("bereavement", "hospital", "dementia")
        remarks = scene.words("listening_gently" if is_sombre else "listening")
        return str(remarks[len(scene.said) % len(remarks)])
    return str(scene.words("help" if act == "help" else "glad"))
