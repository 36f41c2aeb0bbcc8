"""The host's model, as visitors get it: with no address, and behind limits that all processes share."""

import re
import time
from urllib.parse import urlsplit

from sqlmodel import col, delete, func, select

from agent.config import Config
from agent.models.protocol import Model, ModelError, OnText, Reply, Request, Usage
from data.database import Database
from data.settings import Settings
from data.tables import SpendRow

HIDDEN = "the host's server"
DAY, MINUTE = 24 * 3600, 60


class Rationed:
    is_llm = True

    def __init__(self, model: Model, database: Database, settings: Settings, visitor: str) -> None:
        self._choice = Config().model_or(settings)
        self.label = self._choice.public_label if model.label == self._choice.label else model.label
        self._model, self._database, self._settings, self._visitor = model, database, settings, visitor

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        spend = self._reserve(request)
        try:
            reply = await self._model.reply(self._as_from(self._model.label, request), on_text)
        except ModelError as error:
            self._settle(spend, error.usage or Usage())
            address = urlsplit(self._choice.address)
            error.args = (
                re.sub(
                    rf"(?:\w+://)?{re.escape(address.hostname or '')}(?::\d+)?(?:/[\w/.-]*\w)?",
                    HIDDEN,
                    str(error),
                ),
            )
            raise
        self._settle(spend, reply.usage)
        message = reply.message.model_copy(update={"origin": reply.message.origin and self.label})
        return reply.model_copy(update={"message": message})

    def _as_from(self, label: str, request: Request) -> Request:
        """A model knows its own reasoning by its own label."""
        messages = (
            each.model_copy(update={"origin": label}) if each.origin == self.label else each
            for each in request.messages
        )
        return request.model_copy(update={"messages": tuple(messages)})

    def _reserve(self, request: Request) -> SpendRow:
        """Counted before the call, at the most that it could use, so that pressing Stop is not free."""
        settings, now = self._settings, time.time()
        with self._database.write(alone="spend") as session:
            session.exec(delete(SpendRow).where(col(SpendRow.at) < now - DAY))
            tokens, cost = session.exec(select(func.sum(SpendRow.tokens), func.sum(SpendRow.cost_usd))).one()
            if (tokens or 0) >= settings.daily_tokens or (cost or 0) >= settings.daily_cost_usd:
                raise ModelError(
                    "This app has used its model allowance for the day. The built-in planner is free."
                )
            mine = select(func.count()).where(SpendRow.visitor == self._visitor, SpendRow.at > now - MINUTE)
            if session.exec(mine).one() >= settings.visitor_steps_per_minute:
                raise ModelError(
                    "You have reached this app's limit of model calls a minute. Wait a little, then retry."
                )
            spend = SpendRow(
                at=now, visitor=self._visitor, tokens=request.estimated_tokens() + settings.max_reply_tokens
            )
            session.add(spend)
        return spend

    def _settle(self, spend: SpendRow, usage: Usage) -> None:
        spend.tokens, spend.cost_usd = usage.tokens, float(usage.cost_usd or 0)
        with self._database.write() as session:
            session.merge(spend)
