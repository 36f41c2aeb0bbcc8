"""Loads the planner's models and word lists, once, in the server that test processes are forked from."""

import asyncio

from agent.gifts.domain import GIFTS
from agent.models.builtin import Planner
from agent.models.protocol import Message
from agent.prompts import build_request
from agent.state import State

state = State(messages=(Message(role="user", text="A gift for my dad, who loves hiking and coffee, $50"),))
asyncio.run(Planner().reply(build_request(state, GIFTS.instructions, []), lambda _: None))
