"""The rolling summary at work: which messages were folded into what, and the tokens saved."""

import streamlit as st

from agent.memory import MOST_MESSAGES, MOST_TOKENS
from agent.models.protocol import tokens_in
from agent.state import State
from agent.views.inspection import Folding, Step
from tools.contract import as_json
from ui.web.inspector import meters
from ui.web.inspector.exchange import as_row
from ui.web.inspector.markup import Row, draw


def memory(foldings: list[Folding], steps: list[Step], state: State) -> None:
    if not foldings:
        count = sum(message.role != "tool" for message in state.messages)
        st.text(
            f"Nothing has been folded. The prompt holds {count} messages, of about {tokens_in(state.messages):,} tokens. "
            + (
                f"A summary starts past {MOST_MESSAGES}, or {MOST_TOKENS:,} tokens."
                if state.config.summarise
                else "The summary is off."
            )
        )
        return meters.prompt_sizes(steps, height=260)
    with st.container(horizontal=True, vertical_alignment="center"):
        saved = sum(each.tokens_before - each.tokens_after for each in foldings)
        st.markdown(f"**Each request is now about {saved:,} tokens shorter.**", width="content")
        places = range(len(foldings))[::-1]
        place = st.selectbox(
            "Summary",
            places,
            format_func=lambda at: f"Summary {at + 1} of {len(foldings)}",
            label_visibility="collapsed",
            width=190,
        )
    folding = foldings[place]
    earlier = [Row("earlier summary", folding.before.summary, "old")] if folding.before.summary else []
    old, new = st.container(key="folding").columns(2)
    with old:
        rows = [*earlier, *(as_row(message, "short") for message in folding.messages)]
        draw(
            "panel",
            f"These {len(folding.messages)} messages",
            rows,
            f"about {folding.tokens_before:,} tokens",
        )
    with new:
        kept = Row(
            "Sent beside it, and never folded:", as_json(folding.before.domain.facts(folding.before)), "long"
        )
        note = f"about {folding.tokens_after:,} tokens, from {folding.event.written_by}"
        draw("panel", "became this", [Row("", folding.event.text, "whole"), kept], note)
    meters.prompt_sizes(steps, height=170)
