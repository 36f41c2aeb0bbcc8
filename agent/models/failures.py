"""Each way a model server fails, as one plain sentence with the fix."""

import json
import math
import re
import textwrap
from contextlib import suppress

import httpx2

from agent.config import ModelChoice
from agent.models.protocol import ModelError
from data.retrying import retry_after

NO_QUOTA = re.compile(r"insufficient_quota|credit.balance|insufficient.(credits|balance|funds)|billing_")
WRONG_KEY = re.compile(r"invalid.api.key|api.key.not.valid|incorrect api key|authentication_error")
NO_MODEL = re.compile(
    r"model_not_found|model.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model"
)
NO_TOOLS = re.compile(
    r"support.{0,20}(tool|function)|(tool|function).{0,40}(not supported|unsupported|requires --)"
)
RETRY_DELAY = re.compile(r"retrydelay\W+(\d{1,6}(?:\.\d+)?)s")  # Gemini's
TOO_LONG = re.compile(r"context.(length|size|window)|no user (query|message)")


def explain(body: object, response: httpx2.Response | None, choice: ModelChoice, key: str) -> ModelError:
    """`response` is None for an error that arrived inside a 200."""
    detail = _unwrapped(body)
    code = detail.get("code")
    status = response.status_code if response else code if isinstance(code, int) else None
    headers = response.headers if response else httpx2.Headers()
    words, where = str(body).lower(), choice.address
    if "tool_use_failed" in words:  # first, as it quotes the model, which could have said anything
        return bad_tool_call()
    if status == 402 or NO_QUOTA.search(words):
        return ModelError(f"The account at {where} has no quota left: add credit there, or use another key.")
    said = _own_words(detail, key)
    if status == 403 and said and not (NO_MODEL.search(words) or WRONG_KEY.search(words)):
        return ModelError(
            f"{where} refused the request with “{said}” (403): check the account and its key there."
        )
    if (status in (401, 403) and code != "model_not_found") or WRONG_KEY.search(words):
        return ModelError(
            f"{where} did not accept the API key: check OPENAI_API_KEY, or type a key in the model picker."
        )
    if NO_TOOLS.search(words):
        return ModelError(f"The model {choice.name} does not support tool calls here: choose one that does.")
    if "data policy" in words:
        return ModelError(
            f"The account's data policy rules out every provider of {choice.name}: change its privacy settings, or the model."
        )
    if status == 413:
        return ModelError(
            f"The request is larger than {where} allows this account: start a new conversation, lower GIFTGENIUS_MAX_REPLY_TOKENS or raise the allowance."
        )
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
    passing = status is None or status in (408, 409, 429) or status >= 500
    retry, wait = passing and headers.get("x-should-retry") != "false", retry_after(headers)
    if not wait and (delay := RETRY_DELAY.search(words)):
        wait = float(delay[1])
    again = f"try again in {math.ceil(wait):,} s" if wait else "try again shortly"
    if status == 429:
        return ModelError(f"{where} is limiting requests: {again}.", retry=retry, wait=wait)
    what = f"answered “{said}”" if said else "failed"
    fix = again if passing else "check the model and the address"
    return ModelError(f"The model server {what} ({status or 'in mid-reply'}): {fix}.", retry=retry, wait=wait)


def of_ending(ending: str | None) -> ModelError | None:
    """What is wrong with a reply that ended for this reason, if anything."""
    match ending:
        case None | "error" | "abort" | "insufficient_system_resource":
            return cut_off()
        case "length" | "model_length" | "max_tokens" | "max_output_tokens":
            return too_long()
        case "content_filter":
            return filtered()
    return None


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


def _own_words(detail: dict[str, object], key: str) -> str:
    """OpenRouter's message is only "Provider returned error", with the provider's own beside it."""
    if isinstance(about := detail.get("metadata"), dict) and (raw := about.get("raw")):
        with suppress(ValueError, TypeError, RecursionError):
            raw = json.loads(raw)
        detail = _unwrapped(raw)
    said = str(detail.get("message") or detail.get("detail") or "")
    said = said.replace(key, "[key]") if key else said  # before shortening, which could leave half of it
    return "" if said.lstrip().startswith("<") else textwrap.shorten(said, 200, placeholder="…").rstrip(".")


def _unwrapped(body: object) -> dict[str, object]:
    """Servers put an error in a list, under "error", or both, or send only its words."""
    if isinstance(body, list) and body:
        return _unwrapped(body[0])
    if isinstance(body, dict):
        return _unwrapped(body["error"]) if body.get("error") else body
    return {"message": body}
