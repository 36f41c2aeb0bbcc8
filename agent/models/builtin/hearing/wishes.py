"""The acts that a message can ask for, and one message as a list of them."""

from dataclasses import dataclass

from agent.models.builtin.hearing.pointing import Pointer
from agent.models.builtin.hearing.splitting import ORDERING as ORDERING
from agent.models.builtin.scene import Json, Scene
from data.text import mentions, word_list

# An act's family is what comes before its slash. Mistaking one for another in a group costs little.
TELLING = ("tell", "group", "exclude", "lift", "budget", "deadline", "person", "situation", "find", "need")
REFINING = ("more", "none", "cheaper", "fancier", "like", "reject", "feel", "kind", "bundle", "skip", "shops")
GOING_BACK = ("back", "undo", "restart")
ASKING = ("ask", "pick", "why", "compare", "total", "left")
ASIDES = (
    "chatter",
    "thanks",
    "hello",
    "praise",
    "yes",
    "no",
    "offtopic",
    "help",
    "recap",
    "charged",
    "remember",
)
OF_A_CARD = (*ASKING, *ORDERING, "like", "reject", "praise")
# "Nothing edible" has the words of a kind, and rules it out.
CONTRARY = {"edible": ["food", "snacks"], "digital": ["tech", "electronics", "screens"]}
CONTRARY_FEEL = {"playful": ["gag gifts", "jokes", "novelty gifts"]}


@dataclass(frozen=True)
class Wish:
    act: str
    text: str = ""
    pointers: tuple[Pointer, ...] = ()
    odds: float = 1  # of this act or one much like it
    own_odds: float = 1  # of this very act
    rivals: tuple[str, ...] = ()  # the likeliest acts, this one first

    @property
    def family(self) -> str:
        return self.act.partition("/")[0]

    @property
    def detail(self) -> str:
        return self.act.partition("/")[2]

    @property
    def cards(self) -> list[Json]:
        return list({card["id"]: card for pointer in self.pointers for card in pointer.cards}.values())

    @property
    def denied(self) -> list[Json]:
        """In "the kettle, not the mug", the mug."""
        leads = ((pointer, " ".join(self.text[: pointer.start].split()[-3:])) for pointer in self.pointers)
        found = [
            c
            for each, lead in leads
            if mentions(lead, word_list("pointing")["not_a_count"])
            for c in each.cards
        ]
        return found if mentions(self.text, ["but", "mais"]) or self.family != "reject" else []

    @property
    def is_unclear(self) -> bool:
        return any(pointer.is_unclear or not pointer.cards for pointer in self.pointers)

    def meant(self, scene: Scene) -> list[Json]:
        """The cards that it names or, failing that, takes as understood."""
        sets = word_list("pointing")["sets"]
        if self.pointers:
            return self.cards
        if mentions(self.text, sets["advised"]):
            return scene.advised or (scene.in_focus or scene.as_it_was)[:1]
        if scene.advised and not mentions(self.text, sets["several"] + sets["all"]):
            return scene.advised
        is_all = mentions(self.text, sets["all"]) or (
            scene.facts.get("cards_are_a_bundle") and not scene.in_focus
        )
        return scene.as_it_was if is_all else scene.in_focus


@dataclass(frozen=True)
class Heard:
    wishes: tuple[Wish, ...] = ()
    doubt: Wish | None = None  # the best guess, where none is good enough to act on
    pastimes: tuple[str, ...] = ()  # told of, and not named

    def all(self, *acts: str) -> list[Wish]:
        return [wish for wish in self.wishes if wish.act in acts or wish.family in acts]

    def last(self, *acts: str) -> Wish | None:
        return next(reversed(self.all(*acts)), None)
