"""ask_user: one short question, and then the run waits."""

from typing import Annotated

from pydantic import Field

from data.text import mentions, word_list
from tools.contract import Arguments, ListOf, Result, Tool
from tools.shopping.brief import Topic
from tools.shopping.context import Context
from tools.shopping.effects import Asked
from tools.shopping.grounding import refuse_untrue

MAX_OPTIONS = 8
Option = Annotated[str, Field(max_length=200)]


class Question(Arguments):
    question: str = Field(max_length=1000)
    options: ListOf[Option] = Field([], max_length=MAX_OPTIONS, description="Short answers to tap")


def ask_user(asking: Question, context: Context) -> Result:
    refuse_untrue(asking.question, context.shopping)
    return Result(
        text="Asked. The shopper's next message is the answer.",
        note=asking.question,
        effect=Asked(
            topics=topics_of(asking.question), options=tuple(dict.fromkeys(filter(None, asking.options)))
        ),
        ends="question",
        says=asking.question,
    )


def topics_of(question: str) -> tuple[Topic, ...]:
    return tuple(topic for topic, words in word_list("topics")["asks"].items() if mentions(question, words))


ASK_USER = Tool(
    name="ask_user",
    description="Ask the shopper one short question and wait for the answer.",
    arguments=Question,
    run=ask_user,
    doing="Asking you",
    checks=("amounts",),
)
