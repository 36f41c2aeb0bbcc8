"""Changes the model, also in mid-conversation."""

import streamlit as st
from pydantic import ValidationError

from agent.config import BUILTIN, OLLAMA, OPENAI, OPENAI_DEFAULT, ModelChoice
from agent.state import State
from data.errors import Problem
from ui.web import visit
from ui.web.escaping import escape

BUILT_IN, OTHER = "Built-in planner", "Another address"
FOR_SMALL_MODELS = "For models of a few billion parameters. It gets in the way of a capable one."
ADDRESSES = {"OpenAI": OPENAI, "Ollama": OLLAMA}


def model_picker(current: ModelChoice, guided: bool) -> None:
    if not visit.is_host():
        return _hosts_or_built_in(current)
    # The server in use is a choice of its own, so that the boxes for a new one never hold its address.
    servers = dict(ADDRESSES)
    if current.address not in servers.values():
        servers[escape(current.address)] = current.address
    kinds = [BUILT_IN, *servers, OTHER]
    now = BUILT_IN if current.name == BUILTIN else next(k for k in servers if servers[k] == current.address)
    with st.expander(escape(current.label), icon=":material/smart_toy:"):
        kind = st.radio("Model", kinds, kinds.index(now))
        with st.form(f"model-{kind}", border=False):
            if kind != BUILT_IN:
                name = current.name if kind == now else OPENAI_DEFAULT if kind == "OpenAI" else ""
                st.text_input("Model name", name, key=f"model-name-{kind}")
                if kind in ("Ollama", OTHER):
                    address = servers.get(kind, "")
                    st.text_input("Address", address, key=f"model-address-{kind}", placeholder="https://…/v1")
                st.text_input("API key", type="password", key=f"model-key-{kind}", autocomplete="off")
                st.caption("A key stays in memory, and goes only to this address.")
                st.toggle("Guided mode", guided, key=f"model-guided-{kind}", help=FOR_SMALL_MODELS)
            st.form_submit_button("Use this model", on_click=_use, args=[kind, servers.get(kind, "")])


def _hosts_or_built_in(current: ModelChoice) -> None:
    choices = {
        choice.public_label: visit.to_store(choice)
        for choice in (visit.app().model_choice(State()), ModelChoice())
    }
    with st.expander(escape(current.public_label), icon=":material/smart_toy:"):
        for label, choice in choices.items():
            st.button(escape(label), type="tertiary", on_click=visit.configure, kwargs={"model": choice})


@visit.handler
def _use(kind: str, server: str) -> None:
    name, address, key = (st.session_state.get(f"model-{part}-{kind}") for part in ("name", "address", "key"))
    try:
        choice = (
            ModelChoice()
            if name is None
            else ModelChoice(name=name.strip(), address=server if address is None else address)
        )
    except ValidationError as error:
        first = error.errors()[0]
        why = (
            "it is empty or too long"
            if first["loc"] == ("name",)
            else first["msg"].removeprefix("Value error, ")
        )
        raise Problem(f"The model's {first['loc'][0]} is not valid: {why}.") from None
    if key:
        visit.app().models.give_key(choice.address, key)
    for part in ("key", "address", "name") if kind == OTHER else ("key",):  # only now: an error keeps them
        st.session_state[f"model-{part}-{kind}"] = ""
    guided = st.session_state.get(f"model-guided-{kind}")
    visit.configure(model=choice, **({} if guided is None else {"guided": guided}))
