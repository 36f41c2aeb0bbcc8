"""The same ten-step run in each loop. Started as a worker, it plays one run for each line that it reads."""

import asyncio
import gc
import json
import sqlite3
import sys
import time
from collections.abc import Callable
from typing import Any

Play = Callable[[str], str]  # from a conversation's name to the final answer
MODEL, KEY = "gpt-4o-mini", "not-a-key"
INSTRUCTIONS, MESSAGE = "Help the shopper choose a gift.", "A gift for my sister."


def look_up(query: str) -> str:
    """Look for gifts."""
    return json.dumps(
        [{"id": f"gift-{number}", "title": f"Teapot for {query}", "price": 20} for number in range(3)]
    )


def bare_sdk(address: str) -> Play:
    """Nothing is stored and nothing is checked."""
    from openai import OpenAI

    client = OpenAI(base_url=address, api_key=KEY)
    schema = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
    tools: Any = [{"type": "function", "function": {"name": "look_up", "parameters": schema}}]

    def play(_: str) -> str:
        messages: Any = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": MESSAGE}]
        while True:
            text = call_id = arguments = ""
            for chunk in client.chat.completions.create(
                model=MODEL, messages=messages, tools=tools, stream=True
            ):
                for choice in chunk.choices:
                    text += choice.delta.content or ""
                    for piece in choice.delta.tool_calls or ():
                        call_id += piece.id or ""
                        arguments += (piece.function and piece.function.arguments) or ""
            if not call_id:
                return text
            call = {
                "id": call_id,
                "type": "function",
                "function": {"name": "look_up", "arguments": arguments},
            }
            messages.append({"role": "assistant", "tool_calls": [call]})
            messages.append(
                {"role": "tool", "tool_call_id": call_id, "content": look_up(**json.loads(arguments))}
            )

    return play


def giftgenius(address: str) -> Play:
    """The whole app: the log, the lease, the guards and pricing."""
    from agent import actions
    from agent.service import GiftGenius
    from data.settings import Settings
    from tools.contract import Arguments, Result, Tool
    from tools.toolbox import Toolbox

    class Query(Arguments):
        query: str

    app = GiftGenius(Settings.model_validate({"model": MODEL, "openai_base_url": address}))
    tool = Tool(
        "look_up", "Look for gifts.", Query, lambda given, _: Result(text=look_up(given.query), note=""), ""
    )
    app.tools = Toolbox((tool,))
    return lambda name: app.play(app.conversations.create(name), actions.say(MESSAGE)).messages[-1].text


def openai_agents(address: str) -> Play:
    import agents
    from openai import AsyncOpenAI

    agents.set_tracing_disabled(True)
    model = agents.OpenAIChatCompletionsModel(MODEL, AsyncOpenAI(base_url=address, api_key=KEY))
    agent = agents.Agent(
        "gifts", instructions=INSTRUCTIONS, model=model, tools=[agents.function_tool(look_up)]
    )

    async def play(name: str) -> str:
        run = agents.Runner.run_streamed(agent, MESSAGE, session=agents.SQLiteSession(name, "agents.db"))
        async for _ in run.stream_events():
            pass
        return str(run.final_output)

    runner = asyncio.Runner()
    return lambda name: runner.run(play(name))


def pydantic_ai(address: str) -> Play:
    """It has no store of its own, so nothing is stored."""
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=address, api_key=KEY))
    agent = Agent(model, instructions=INSTRUCTIONS, tools=[look_up])

    async def play() -> str:
        async with agent.run_stream_events(MESSAGE) as stream:
            events = [event async for event in stream]
        return str(events[-1].result.output)

    runner = asyncio.Runner()
    return lambda _: runner.run(play())


def langgraph(address: str) -> Play:
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.sqlite import SqliteSaver

    model = ChatOpenAI(model=MODEL, base_url=address, api_key=KEY, use_responses_api=False)
    saver = SqliteSaver(sqlite3.connect("langgraph.db", check_same_thread=False))
    agent = create_agent(model, [look_up], system_prompt=INSTRUCTIONS, checkpointer=saver)

    def play(name: str) -> str:
        stream = agent.stream(
            {"messages": [("user", MESSAGE)]}, {"configurable": {"thread_id": name}}, stream_mode="messages"
        )
        return "".join(message.content for message, _ in stream if message.type == "AIMessageChunk")

    return play


if __name__ == "__main__":
    play: Play = globals()[sys.argv[1]](sys.argv[2])
    play("warm-up")
    gc.collect()
    for line in sys.stdin:
        started = time.perf_counter()
        answer = play(line.strip())
        print(json.dumps([time.perf_counter() - started, answer]), flush=True)
