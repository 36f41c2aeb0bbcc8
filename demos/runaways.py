"""Demos of things that grow until something stops them: steps, cost and the prompt."""

from decimal import Decimal
from itertools import chain, count

from agent.events import Summarised, ToolReturned, UserSaid
from agent.memory import MOST_MESSAGES
from agent.models.scripted import calls
from data.money import Money
from demos.demo import Claim, Demo, Figure, Guard
from demos.measures import gifts, last_request, over_budget, stop_reason
from demos.stage import CAP, REQUEST, Move, Stage, opening, say
from tools.shopping.fit import rules_out

MADE_UP_PRICE = Money.of("0.10")  # of a model call


def without(limit: str) -> Move:
    return lambda stage: stage.configure(limits=dict(CAP) | {"off": {limit}})


def search_the_same(stage: Stage) -> None:
    stage.script(chain(opening(), (calls("search_gifts", query="hiking, coffee") for _ in count())))


ENDLESS_LOOP = Demo(
    name="endless-loop",
    title="The agent that loops",
    watch="The model makes the same search again and again. The first repeat earns a warning, and the second ends the run.",
    scripted="The model is scripted to repeat itself for ever.",
    setup=(search_the_same,),
    guard=Guard("Repeat detection", without("repeat")),
    moves=(say(REQUEST),),
    figure=Figure("Model calls", lambda stage: stage.log.state.run.steps),
    promise=Claim(
        "It was warned once, then stopped, and the shopper was told why.",
        lambda stage: (
            stop_reason(stage) == "repeat"
            and sum(result.repeated for result in stage.events(ToolReturned)) == 2
        ),
    ),
    damage=Claim(
        "It went round until the demo's hard cap ended it.", lambda stage: stop_reason(stage) == "steps"
    ),
)


def search_ever_cheaper(stage: Stage) -> None:
    """No two calls are alike, so repeat detection has nothing to catch."""
    searches = (calls("search_gifts", query="hiking, coffee", max_price=price) for price in range(49, 0, -1))
    stage.script(chain(opening(), searches), MADE_UP_PRICE.amount)


def spent(stage: Stage) -> Decimal:
    return stage.log.state.run.cost_usd


RUNAWAY_BILL = Demo(
    name="runaway-bill",
    title="A runaway bill",
    watch=f"The model keeps hunting for a better bargain, and every call costs money. The limit is {Money.of(CAP.cost_usd)}.",
    scripted=f"The model is scripted never to settle, at a made-up {MADE_UP_PRICE} a call. Nothing is spent.",
    setup=(search_ever_cheaper,),
    guard=Guard("Cost limit", without("cost")),
    moves=(say(REQUEST),),
    figure=Figure("Cost of one request (made up)", lambda stage: Money.of(spent(stage))),
    promise=Claim(
        "The run stopped at its cost limit, and said so.",
        lambda stage: stop_reason(stage) == "cost" and spent(stage) < CAP.cost_usd + MADE_UP_PRICE.amount,
    ),
    damage=Claim(
        "The bill grew until the demo's hard cap ended the run.",
        lambda stage: stop_reason(stage) == "steps" and spent(stage) > CAP.cost_usd,
    ),
)


RULED_OUT = "alcohol"
CHAT = (
    f"A gift for my dad, who loves hiking and coffee. Up to $50, and no {RULED_OUT}.",
    "Compare the first and the second",
    "Something else",
    "He also likes cooking",
    "Tell me more about the first one",
    "Something else",
    "He also likes gardening",
    "When would the second one arrive?",
    "Something else",
    "He also likes jazz",
    "Compare the first and the third",
    "Something else",
    "He also likes chess",
    "He also likes cheese",
)


def forgot_nothing(stage: Stage) -> bool:
    first_message_gone = all(message.text != CHAT[0] for message in last_request(stage).messages)
    fitting = not over_budget(stage) and not any(rules_out(RULED_OUT, gift) for gift in gifts(stage))
    still_known = RULED_OUT in stage.log.state.shopping.brief.avoid and bool(gifts(stage)) and fitting
    return bool(stage.events(Summarised)) and first_message_gone and still_known


def resent_everything(stage: Stage) -> bool:
    sent = [message.text for message in last_request(stage).messages if message.role != "tool"]
    return len(sent) > 2 * MOST_MESSAGES and all(said.text in sent for said in stage.events(UserSaid))


LONG_CHAT = Demo(
    name="long-chat",
    title="A long chat, summarised",
    watch=f"Old messages fold into a summary, so the prompt stops growing. “No {RULED_OUT}”, said at the start, still holds.",
    scripted="Nothing misbehaves: the built-in planner (no LLM) answers, and the summary is written from typed state.",
    guard=Guard("Rolling summary", lambda stage: stage.configure(summarise=False)),
    moves=(say(*CHAT),),
    figure=Figure(
        "Tokens in the last prompt (estimated)", lambda stage: f"{last_request(stage).estimated_tokens():,}"
    ),
    promise=Claim("The first message is gone from the prompt, and its limits still hold.", forgot_nothing),
    damage=Claim(
        "Every call sends the whole chat again, so each costs more than the last.", resent_everything
    ),
)
