"""Each way a model server fails, as one plain sentence with the fix."""

import re
import textwrap
import time
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from agent.config import ModelChoice
from agent.models.protocol import ModelError

NO_QUOTA = re.compile(r"insufficient_quota|credit.balance|insufficient.(credits|balance|funds)|billing_")
WRONG_KEY = re.compile(r"invalid.api.key|api.key.not.valid|incorrect api key|authentication_error")
NO_MODEL = re.compile(
    r"model_not_found|model.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model"
)
NO_TOOLS = re.compile(
    r"support.{0,20}(tool|function)|(tool|function).{0,40}(not supported|unsupported|requires --)"
)
TOO_LONG = re.compile(r"context.(length|size|window)")


def explain(body: object, status: int | None, headers: httpx2.Headers, choice: ModelChoice) -> ModelError:
    """`status` is None for an error that arrived inside a 200."""
    detail: dict[str, Any] = body if isinstance(body, dict) else {"message": body}
    status = status or (detail["code"] if isinstance(detail.get("code"), int) else None)
    words, where = str(body).lower(), choice.address
    if status == 402 or NO_QUOTA.search(words):
        return ModelError(f"The account at {where} has no quota left: add credit there, or use another key.")
    if status in (401, 403) or WRONG_KEY.search(words):
        return ModelError(
            f"{where} did not accept the API key: check OPENAI_API_KEY, or type a key in the model picker."
        )
    if "tool_use_failed" in words:
        return bad_tool_call()
    if NO_TOOLS.search(words):
        return ModelError(f"The model {choice.name} does not support tool calls here: choose one that does.")
    if status == 404 or NO_MODEL.search(words):
        return ModelError(
            f"The model {choice.name} was not found at {where}: check its name (GIFTGENIUS_MODEL) and the address."
        )
    if TOO_LONG.search(words):
        return ModelError(
            f"The conversation does not fit {choice.name}: raise the server's context size to 8,192 or more."
        )
    if status and 300 <= status < 400:
        return ModelError(
            f"{where} redirects elsewhere, and a key never follows a redirect: give the final address."
        )
    retry = (status is None or status in (408, 409, 429) or status >= 500) and headers.get(
        "x-should-retry"
    ) != "false"
    wait = _retry_after(headers)
    if status == 429:
        when = f"in {wait:.0f} seconds" if wait else "shortly"
        return ModelError(f"{where} is limiting requests: try again {when}.", retry=retry, wait=wait)
    said = textwrap.shorten(str(detail.get("message") or body), 200, placeholder="…").rstrip(".")
    fix = "try again shortly" if retry else "check the model and the address"
    return ModelError(
        f"The model server answered “{said}” ({status or 'in mid-reply'}): {fix}.", retry=retry, wait=wait
    )


def unreachable(choice: ModelChoice) -> ModelError:
    return ModelError(
        f"Could not reach the model server at {choice.address}: check that it is running and the address is right.",
        retry=True,
    )


def cut_off() -> ModelError:
    return ModelError("The model's reply was cut off, so none of it was used: try again.", retry=True)


def garbled(choice: ModelChoice) -> ModelError:
    return ModelError(
        f"{choice.address} sent something that is not a model's reply: check the address, which usually ends in /v1.",
        retry=True,
    )


def too_long() -> ModelError:
    return ModelError(
        "The model's reply was cut off at its length limit: raise GIFTGENIUS_MAX_REPLY_TOKENS.",
        advice="Your reply was too long and was dropped. Be brief.",
    )


def filtered() -> ModelError:
    return ModelError("The provider's content filter blocked the reply: reword the request.")


def empty() -> ModelError:
    return ModelError(
        "The model sent an empty reply: try again, or choose another model.",
        advice="Your reply was empty, or its tool call could not be read. Call one of the listed tools, or answer.",
    )


def bad_tool_call() -> ModelError:
    return ModelError(
        "The model's tool support failed, as its tool calls cannot be read: choose a model that supports tools.",
        advice="That tool call could not be read, and nothing ran. Call one of the listed tools, with valid JSON.",
    )


def _retry_after(headers: httpx2.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return max(0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
