"""update_list and undo_list_change: the only ways in which a model's words reach the gift list."""

from decimal import Decimal

from data.errors import Problem
from data.text import content_hash
from tools.contract import Arguments, Refusal, Result, Tool, as_json
from tools.lists.book import Book
from tools.lists.changes import ListChanges
from tools.lists.editor import Editor
from tools.lists.merging import merged
from tools.lists.patches import reverse
from tools.lists.reporting import listed
from tools.lists.wording import Wording
from tools.shopping.context import Context
from tools.shopping.effects import Listed
from tools.shopping.evidence import Evidence
from tools.shopping.update_brief import currency_named


class Undoing(Arguments):
    key: str


def update_list(changes: ListChanges, context: Context) -> Result:
    shopping = context.shopping
    evidence = Evidence(shopping, changes.quote, trusted=not context.by_model)
    if not evidence.quotes(len(shopping.said) - 1) or (context.by_model and shopping.decided):
        raise Refusal("The list changes only when the shopper asks. Quote their latest message.", "said")
    # The same call in answer to the same message is the same change, however often it is made.
    key = content_hash(f"{len(shopping.said)} {changes.model_dump_json(exclude={'quote'})}")
    if key in shopping.list_changes:
        return Result(text=as_json({"already_done": True}), note="Already done.")
    amounts = (
        changes.total,
        *(each for p in changes.people for each in (p.budget, p.budget_change, p.price)),
    )
    written = (evidence.currency_of(abs(Decimal(str(amount)))) for amount in amounts if amount)
    currency = currency_named(changes.currency) or next(filter(None, written), None)
    cards = {card.product.id: card for card in shopping.cards}
    if unshown := [id_ for id_ in changes.shortlist if id_ not in cards]:
        raise Refusal(f"{unshown[0][:60]!r} is no card on show.", "ids")

    def change(book: Book) -> tuple[Book, Result]:
        editor = Editor(book, changes, currency, context)
        try:
            editor.apply()
        except Problem as problem:
            raise Refusal(str(problem), "said") from None
        effect = listed(key, book, editor.book, context, editor.list_id)
        # A plan that its list has moved on from would show stale shares.
        effect = effect.model_copy(
            update={
                "plan": editor.plan,
                "ends_plan": bool(
                    shopping.plan and changes.people and (editor.plan or shopping.plan.list_id)
                ),
            }
        )
        saved = (
            [
                context.say(
                    "list_shortlisted", titles=[cards[id_].product.shown.title for id_ in changes.shortlist]
                )
            ]
            if changes.shortlist
            else []
        )
        effect = effect.model_copy(update={"shortlisted": tuple(cards[id_] for id_ in changes.shortlist)})
        return editor.book, _result(
            effect,
            editor.book,
            context,
            "\n".join(filter(None, [effect.says, *saved])) or context.say("list_unchanged"),
        )

    return context.the_people.change_once(key, context.conversation_id, change)


def undo_list_change(undoing: Undoing, context: Context) -> Result:
    if (
        not (patch := context.shopping.list_changes.get(undoing.key))
        or undoing.key in context.shopping.undone
    ):
        raise Refusal(context.say("nothing_earlier"), nothing_earlier=True)

    def change(book: Book) -> tuple[Book, Result]:
        after, conflicts = merged(reverse(patch), book)
        if conflicts:
            raise Refusal(context.say("list_changed_since"), changed_since=True)
        effect = listed(f"undo {undoing.key}", book, after, context).model_copy(
            update={"undoes": undoing.key, "label": ""}
        )
        return after, _result(
            effect, after, context, f"{context.say('list_undone')}\n{effect.says}"
        ).model_copy(update={"ends": "answer"})

    return context.the_people.change_once(f"undo {undoing.key}", context.conversation_id, change)


def _result(effect: Listed, book: Book, context: Context, says: str) -> Result:
    """Code tells the shopper what was kept, whatever the model goes on to say."""
    on = book.lists.get(effect.list_id or "")
    answer = {"told_the_shopper": says} | (
        {"standing": Wording(context.language, context.today).standing(on)} if on else {}
    )
    return Result(text=as_json(answer), note=says, effect=effect, says=says)


UPDATE_LIST = Tool(
    name="update_list",
    description="Change the gift list, or what is remembered of someone. With no people, it keeps the open plan.",
    arguments=ListChanges,
    run=update_list,
    doing="Updating your list",
    checks=("said", "ids"),
)
UNDO_LIST_CHANGE = Tool(
    name="undo_list_change",
    description="Take back one change to the gift list.",
    arguments=Undoing,
    run=undo_list_change,
    doing="Undoing a change to your list",
)
