"""One step at a glance: what the model is sent, and what came back."""

from collections.abc import Iterator

from agent import events as e
from agent.models.protocol import Message
from agent.prompts import FACTS, facts_in
from agent.views.inspection import Step
from tools.contract import as_json
from ui.web.inspector.markup import Row, draw

OLD_SHOWN = 2
LONGEST = 600  # characters. The Request view has them all.


def sent(step: Step, is_made: bool) -> None:
    title = f"Step {step.number} {'was sent' if is_made else 'will be sent'}"
    draw("panel", title, list(_sent(step)), f"about {step.request.estimated_tokens():,} tokens")


def came_back(step: Step | None) -> None:
    if step and step.ending:
        draw("panel", f"What came back from step {step.number}", list(_came_back(step)))
    else:
        draw("panel", "What came back", [Row("", "Nothing yet.", "old")])


def as_row(message: Message, look: str = "old") -> Row:
    calls = (f"{call.name}({call.arguments})" for call in message.calls)
    return Row(message.role, " ".join([message.text.partition(FACTS)[0], *calls])[:LONGEST], look)


def _sent(step: Step) -> Iterator[Row]:
    front, *messages = step.request.messages
    look = "new short" if front in step.new else "old"
    yield as_row(front, look)
    yield Row(
        "tools",
        ", ".join(str(tool.get("name")) for tool in step.request.tools),
        look,
    )
    if step.before.summary and step.request.tools:
        yield Row("summary", step.before.summary, "new" if messages.pop(0) in step.new else "old")
    first_new = next((place for place, message in enumerate(messages) if message in step.new), len(messages))
    if hidden := max(0, first_new - OLD_SHOWN):
        yield Row("", f"… {hidden} earlier message{'s' * (hidden > 1)}", "old")
    for message in messages[hidden:]:
        if (row := as_row(message, "new" if message in step.new else "old")).text:
            yield row
    yield Row("facts", as_json(facts_in(step.request))[:LONGEST], "new")


def _came_back(step: Step) -> Iterator[Row]:
    match step.ending:
        case e.ModelFailed(problem=problem):
            yield Row("failed", problem, "refused")
        case e.Summarised(text=text):
            yield Row("summary", text[:LONGEST], "long")
        case e.ModelReplied(message=message, correction=correction):
            yield from [Row("words", message.text[:LONGEST], "long")] * bool(message.text)
            yield from [Row("held back", correction or "", "refused")] * bool(correction)
            answers = {call.id: answer for call, answer in step.results}
            for call in message.calls:
                yield Row(call.name, call.arguments[:LONGEST], "long call")
                yield _answer(answers.get(call.id))


def _answer(answer: e.ToolReturned | e.ApprovalRequested | None) -> Row:
    if not answer:
        return Row("", "Not run yet.", "old")
    if isinstance(answer, e.ApprovalRequested):
        return Row("held for approval", answer.order.terms())
    is_refused = answer.result.error or answer.result.refused_by
    return (
        Row("refused", answer.result.note, "long refused")
        if is_refused
        else Row("result", answer.result.text[:LONGEST])
    )
