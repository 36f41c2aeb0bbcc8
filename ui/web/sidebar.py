"""The sidebar: the model, the brief, the summary and past conversations."""

from functools import partial

import streamlit as st

from agent.store.log import Log
from data.tables import ConversationRow
from ui.web import identity, real_shops, visit
from ui.web.brief_panel import brief_panel
from ui.web.confirming import confirm
from ui.web.escaping import escape
from ui.web.model_picker import model_picker


def draw(log: Log | None) -> None:
    state = visit.state_of(log)
    st.button(
        visit.words("new_conversation"),
        icon=":material/add:",
        width="stretch",
        on_click=visit.go_to,
        args=[None],
    )
    model_picker(visit.app().model_choice(state), state.config.guided_or(visit.app().settings))
    real_shops.switch(state)
    st.toggle(
        "Inspector",
        key="inspecting",
        persist_state="session",
        help="Watch the loop, pause it or play the model",
    )
    index = visit.app().catalog.index()
    if not index.settled.is_set():
        _indexing()
    elif index.notice:
        st.caption(escape(index.notice))
    if log:
        if not state.shopping.plan:  # its card holds everyone's brief
            brief_panel(log)
        st.subheader(visit.words("summary"), anchor=False)
        st.caption(escape(state.summary or visit.words("no_summary")))
    if rows := visit.app().conversations.newest(
        limit=st.session_state.get("listed", 15) + 1, visitor=visit.visitor()
    ):
        _past(rows, log)
    if not visit.is_host():
        identity.note()


@st.fragment(run_every=1)
def _indexing() -> None:
    index = visit.app().catalog.index()
    if not index.settled.is_set():
        doing = "Indexing the catalog" if index.progress else "Fetching the search model"
        st.progress(index.progress, f"{doing}. Searching by keywords until then.")
    elif index.notice:
        st.caption(escape(index.notice))


def _past(rows: list[ConversationRow], log: Log | None) -> None:
    st.subheader("Conversations", anchor=False)
    listed = st.session_state.get("listed", 15)
    with st.container(gap="xsmall"):
        for row in rows[:listed]:
            with st.container(
                horizontal=True, wrap=False, vertical_alignment="center", horizontal_alignment="distribute"
            ):
                title = f"**{escape(row.title)}**" if log and log.id == row.id else escape(row.title)
                st.container(width="stretch").button(  # a bare button would push the menu out of sight
                    title,
                    key=f"open-{row.id}",
                    type="tertiary",
                    wrap=False,
                    on_click=visit.go_to,
                    args=[row.id],
                )
                _menu(row)
    if len(rows) > listed:
        st.button(
            "Show older", type="tertiary", on_click=st.session_state.update, args=[{"listed": listed + 15}]
        )


def _menu(row: ConversationRow) -> None:
    menu = st.popover(
        "",
        icon=":material/edit:",
        type="tertiary",
        help="Rename or delete",
        key=f"menu-{row.id}",
        on_change="rerun",
    )
    if menu.open:
        menu.text_input("Title", row.title, key=f"name-{row.id}", on_change=_rename, args=[row.id])
        if menu.button("Delete…", key=f"delete-{row.id}"):
            confirm(
                visit.words("delete_question"),
                row.title,
                visit.words("delete"),
                partial(visit.delete, row.id),
            )


@visit.handler
def _rename(conversation_id: str) -> None:
    visit.app().conversations.rename(conversation_id, st.session_state[f"name-{conversation_id}"])
