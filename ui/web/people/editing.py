"""The table. Save lays only the edited cells over the book as it now stands, so two tabs lose nothing."""

from datetime import date
from typing import Any

import streamlit as st
from streamlit import column_config as column

from data.errors import Problem
from tools.lists.book import Book
from tools.lists.gift_list import GiftList
from tools.lists.merging import merged, patch_between
from tools.lists.person import Person, new_id
from tools.lists.rows import Cells, row_of
from tools.lists.wording import Wording
from tools.shopping.brief import Brief
from ui.web import visit
from ui.web.coming_up import find_a_gift
from ui.web.escaping import escape
from ui.web.people.details import details

ORDER = (
    "name",
    "relationship",
    "find",
    "more",
    "budget",
    "status",
    "gift",
    "spent",
    "ideas",
    "birthday",
    "age",
    "interests",
    "avoid",
    "sizes",
    "notes",
)
STATUSES = ("open", "idea", "drafted", "bought", "given")
PLACE = "table"


def table(book: Book, on: GiftList | None) -> None:
    key = f"table-{on.id if on else ''}-{st.session_state.get('saves', 0)}"
    if not any(st.session_state.get(key, {}).values()):  # rows must not move under edits in progress
        st.session_state["drawn"] = book
    drawn: Book = st.session_state["drawn"]
    on = on and drawn.lists[on.id]
    ids = list(on.entries if on else drawn.people)
    rows = [
        row_of(drawn.people[id_], on, date.today())
        | {
            "name": drawn.people[id_].brief.name or drawn.labels[id_],
            "find": "Find a gift",
            "more": "Details",
        }
        for id_ in ids
    ]
    shown = [name for name in ORDER if on or name not in ORDER[4:9]]
    st.data_editor(
        rows or _no_rows(shown),
        key=key,
        num_rows="dynamic" if on else "add",
        hide_index=True,
        column_order=shown,
        height=min(420, 36 * (len(rows) + 2) + 3),
        placeholder="",
        column_config=_columns(on),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        is_edited = any(st.session_state[key].values())
        st.button(
            "Save", type="primary", on_click=visit.handler(_save, PLACE), args=[key, drawn, ids, on and on.id]
        )
        if is_edited:
            st.button("Discard", type="tertiary", on_click=start_afresh)
            st.caption("Not saved yet.", width="content")
        labels = {id_: drawn.labels[id_] for id_ in ids}
        chosen = st.selectbox(
            "Person",
            labels,
            None,
            labels.__getitem__,
            placeholder="Or pick someone…",
            label_visibility="collapsed",
            width=200,
        )
        wants_a_gift, wants_details = (
            st.button(label, disabled=not chosen) for label in ("Find a gift", "Details")
        )
    visit.show_problem(PLACE)
    if saved := st.session_state.pop("saved", None):
        st.success(escape(saved), icon=":material/check:")
    for name, is_pressed in (("find", wants_a_gift), ("more", wants_details)):
        click = st.session_state.get(name)
        if person := chosen if is_pressed else ids[click.row] if click and click.row < len(ids) else None:
            find_a_gift(book, person, on) if name == "find" else details(person)


def start_afresh(saved: str | None = None) -> None:
    st.session_state.update(saves=st.session_state.get("saves", 0) + 1, saved=saved)


def _columns(on: GiftList | None) -> dict[str, Any]:
    labels = {
        "interests": "Likes",
        **{name: f"{name.capitalize()} ({on.currency})" for name in ("budget", "spent") if on},
    }
    return {
        name: column.TextColumn(labels.get(name, name.capitalize()), pinned=name == "name") for name in ORDER
    } | {
        "find": column.ButtonColumn("", key="find", width=100),
        "more": column.ButtonColumn("", key="more", type="tertiary", width=70),
        "status": column.SelectboxColumn("Status", options=STATUSES, default="open", width=85),
    }


def _no_rows(names: list[str]) -> Any:
    """With no rows to tell it, the editor would take every column for numbers."""
    from pandas import DataFrame

    return DataFrame(columns=names, dtype=str)


def _save(key: str, drawn: Book, ids: list[str], list_id: str | None) -> None:
    edits, mine, cells = (
        st.session_state[key],
        drawn,
        Cells(date.today(), day_first=st.context.locale != "en-US"),
    )
    changed = [(drawn.people[ids[int(row)]], values) for row, values in edits["edited_rows"].items()]
    for values in edits["added_rows"]:
        known = drawn.called(
            values.get("name") or values.get("relationship") or "", values.get("relationship")
        )
        is_the_same = list_id and len(known) == 1 and known[0].id not in ids
        if any(text for name, text in values.items() if name != "status"):
            changed.append(
                (
                    known[0] if is_the_same else Person(id=new_id(), brief=Brief()),
                    {n: text for n, text in values.items() if text},
                )
            )
    for person, values in changed:
        try:
            if values.get("status") == "drafted":
                raise Problem("Only an approved draft makes a gift drafted.")
            mine = cells.write(mine, person, {name: text or "" for name, text in values.items()}, list_id)
        except Problem as problem:
            raise Problem(
                f"Nothing was saved. {values.get('name') or person.brief.who or 'A new row'}: {problem}"
            ) from None
    for row in edits["deleted_rows"]:
        mine = mine.off_list(str(list_id), ids[row])

    patch = patch_between(drawn, mine)
    before, after = visit.people().change(lambda book: merged(patch, book)[0])
    wording = Wording("en", date.today())
    lines = [f"{who}: {words}." for who, words in wording.what_changed(before, after).items()]
    start_afresh(" ".join(["Saved.", *lines[:5]]) if lines or not patch else None)
    if conflicts := merged(patch, before)[1]:
        mine_alone = wording.what_changed(drawn, merged(tuple(conflicts), drawn)[0])
        told = " ".join(f"{who}: {words}." for who, words in mine_alone.items())
        raise Problem(
            f"Some of this was changed elsewhere meanwhile, and the table now shows that. Enter these again if you still want them. {told}"
        )
