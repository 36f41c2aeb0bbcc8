"""What belongs to one browser tab: its conversation, and the outcome of its last click."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

import streamlit as st

from agent import actions
from agent.config import BUILTIN, Config, ModelChoice
from agent.service import GiftGenius
from agent.state import State
from agent.store.log import LOCAL, Action, Log
from data.errors import Problem
from data.links import is_loopback
from data.phrases import phrase
from data.settings import load_settings
from tools.shopping.people import People
from ui.web import identity
from ui.web.escaping import escape

P = ParamSpec("P")
HEAD_START = 0.12  # seconds. A quick run is then drawn once, and a slow one has its first step to show.


@st.cache_resource(show_spinner="Opening the catalog…")
def app() -> GiftGenius:
    return GiftGenius(load_settings())


def is_host() -> bool:
    """Where others can reach the app, nobody on the page is: the host uses the terminal."""
    return not app().settings.public and is_loopback(st.get_option("server.address"))


def visitor() -> str:
    return LOCAL if is_host() else identity.visitor()


def label_of(choice: ModelChoice) -> str:
    return choice.label if is_host() else choice.public_label


def to_store(choice: ModelChoice) -> ModelChoice | None:
    """A visitor can export their log, so the host's model goes into it as "the usual one"."""
    return choice if is_host() or choice.name == BUILTIN else None


def people() -> People:
    return app().people(visitor())


def current() -> Log | None:
    return open_log(st.query_params["c"]) if "c" in st.query_params else None


def arrive_at(path: str) -> None:
    """Moving between pages clears the address, so coming back to the chat reopens its conversation."""
    came_from, st.session_state["page"] = st.session_state.get("page", path), path
    if path:
        return
    st.session_state["arrivals"] = st.session_state.get("arrivals", 0) + bool(came_from)
    if came_from and "c" not in st.query_params and (name := st.session_state.get("open")) and open_log(name):
        st.query_params["c"] = name
    st.session_state["open"] = st.query_params.get("c")


def open_log(name: str) -> Log | None:
    """Only the visitor's own. That includes what the sidebar does not list, such as an evaluation's trace."""
    row = app().conversations.row(name)
    return app().conversations.open(row.id, row.owner) if row and row.visitor == visitor() else None


def page_at(path: str) -> st.Page:
    """For links: Streamlit wants the page itself, which only app.py can make."""
    pages: list[st.Page] = st.session_state["pages"]
    return next(page for page in pages if page.url_path == path)


def state_of(log: Log | None) -> State:
    """Before the first message there is no log, and the tab keeps what the next one will start with."""
    return (
        log.state
        if log
        else State(config=preferred().model_copy(update=st.session_state.get("experiment", {})))
    )


def preferred() -> Config:
    config: Config = st.session_state.get("config", Config())
    return config


def language() -> str:
    """Of the conversation that this tab last drew."""
    return str(st.session_state.get("language", "en"))


def speak_as_in(state: State) -> None:
    st.session_state["language"] = app().language(state)


def words(key: str, **values: object) -> str:
    return str(phrase(key, language(), **values))


def go_to(conversation_id: str | None) -> None:
    st.session_state.update(open=conversation_id, experiment={})
    st.query_params.from_dict({"c": conversation_id} if conversation_id else {})


@contextmanager
def problems_as_messages() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        st.error(escape(problem), icon=":material/error:")


def handler(callback: Callable[P, object], place: str = "") -> Callable[P, None]:
    """For a widget's callback: a Problem is kept for `show_problem`, at that place or beside the message box."""

    @wraps(callback)
    def handle(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            callback(*args, **kwargs)
        except Problem as problem:
            st.session_state[f"problem{place}"] = str(problem)

    return handle


def show_problem(place: str = "") -> None:
    if problem := st.session_state.pop(f"problem{place}", None):
        st.error(escape(problem), icon=":material/error:")


@handler
def do(action: Action) -> None:
    if not (log := current()):
        raise Problem("This conversation has been deleted.")
    app().start(log, action, HEAD_START)


def begin(title: str, action: Action) -> Log:
    log = app().conversations.create(title, visitor=visitor())
    if (config := state_of(None).config) != Config():
        log.act(actions.configure(**dict(config)))
    go_to(log.id)
    app().start(log, action, HEAD_START)
    return log


@handler
def say(text: str) -> None:
    action = actions.say(text)
    app().start(log, action, HEAD_START) if (log := current()) else begin(actions.clean(text), action)


@handler
def delete(conversation_id: str) -> None:
    if open_log(conversation_id):
        app().conversations.delete(conversation_id)
    if st.query_params.get("c") == conversation_id:
        go_to(None)


def prefer(**changes: object) -> None:
    """For the conversations that this tab starts from now on."""
    st.session_state["config"] = preferred().model_copy(update=changes)


def experiment(**changes: object) -> None:
    """For the open conversation alone, or the one about to begin."""
    if current():
        do(actions.configure(**changes))
    else:
        st.session_state["experiment"] = st.session_state.get("experiment", {}) | changes


def configure(**changes: object) -> None:
    prefer(**changes)
    experiment(**changes)
