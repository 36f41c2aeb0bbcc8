"""ask_user: one short question, and then the run waits."""

from pydantic import Field

from data.text import mentions, word_list
from tools.contract import Arguments, Context, ListOf, Refusal, Result, Tool
from tools.shopping.brief import Topic
from tools.shopping.effects import Asked
from tools.shopping.grounding import refuse_invented_amounts
from tools.shopping.state import MAX_QUESTIONS, Shopping
from tools.shopping.update_brief import brief_is_behind

MAX_OPTIONS = 6


class Question(Arguments):
    question: str = Field(max_length=400)
    options: ListOf[str] = Field([], description="Up to 6 short answers to tap")


def ask_user(asking: Question, context: Context) -> Result:
    shopping = context.shopping
    topics = topics_of(asking.question)
    refuse_invented_amounts(asking.question, shopping)
    if not (shopping.found or shopping.shown):
        if len(shopping.questions) >= MAX_QUESTIONS:
            raise Refusal(
                f"You have asked {MAX_QUESTIONS} questions, which is the limit. Call search_gifts.",
                "questions",
            )
        if topics == ("budget",) and shopping.brief.currency:
            advice = f"Ask about: {shopping.missing[0]}." if shopping.missing else "Call search_gifts."
            raise Refusal(f"The shopper already gave the budget. {advice}", "questions")
    options = tuple(dict.fromkeys(option[:60] for option in asking.options if option))[:MAX_OPTIONS]
    return Result(
        text="Asked. The shopper's next message is the answer.",
        note=asking.question,
        effect=Asked(topics=topics or tuple(shopping.missing[:1]), options=options),
        ends="question",
        says=asking.question,
    )


def topics_of(question: str) -> tuple[Topic, ...]:
    return tuple(topic for topic, words in word_list("topics")["asks"].items() if mentions(question, words))


def _useful(shopping: Shopping) -> bool:
    nothing_found = shopping.found and not shopping.found.fitting
    has_cause = shopping.missing or nothing_found or (shopping.cards and not shopping.decided)
    return bool(has_cause) and not brief_is_behind(shopping)


ASK_USER = Tool(
    name="ask_user",
    description="Ask the shopper one short question and wait for the answer.",
    arguments=Question,
    run=ask_user,
    doing="Asking you",
    checks=("amounts", "questions"),
    useful=_useful,
)
