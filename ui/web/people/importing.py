"""Importing a spreadsheet of people, with a preview of exactly what would be saved."""

from datetime import date

import streamlit as st

from tools.lists.book import Book
from tools.lists.gift_list import GiftList
from tools.lists.person import new_id
from tools.lists.rows import OF_AN_ENTRY, Cells, row_of
from tools.lists.sheets import Imported, Sheet, read_sheet, with_sheet
from ui.web import visit
from ui.web.escaping import escape
from ui.web.people.editing import start_afresh

ORDERS = {"3/4 is 3 April": True, "3/4 is March 4": False}
MOST_REMARKS = 12


@st.dialog("Import people", width="large")
def import_people(on: GiftList | None) -> None:
    if st.session_state.pop("imported", False):
        st.rerun()
    upload = st.file_uploader(
        "A CSV or Excel sheet with a Name column", ["csv", "tsv", "txt", "xlsx"], max_upload_size=5
    )
    if not upload:
        return
    with visit.problems_as_messages():
        sheet = read_sheet(upload.getvalue())
        day_first = bool(sheet.day_first)
        if sheet.has_ambiguous_dates:
            day_first = ORDERS[
                st.radio(
                    "Its dates could be read either way",
                    ORDERS,
                    int(st.context.locale == "en-US"),
                    horizontal=True,
                )
            ]
        if not on and any(
            name in row for row in sheet.rows.values() for name in OF_AN_ENTRY
        ):  # budgets need a list
            on = GiftList(
                id=new_id(), name=upload.name.rpartition(".")[0][:80] or "Gifts", currency=sheet.currency
            )
        book, cells = visit.people().book(), Cells(date.today(), day_first)
        preview = _with(book, sheet, on, cells)
        listed = preview.book.lists[on.id] if on else None
        st.dataframe(
            [row_of(preview.book.people[id_], listed, cells.today) for id_ in preview.people],
            height=250,
            hide_index=True,
        )
        known = sum(id_ in book.people for id_ in preview.people)
        remarks = [
            f"{len(preview.people) - known} new, and {known} whom you have already"
            + (f", onto the list {on.name}." if on else ".")
        ]
        remarks += [f"Kept in the notes: the columns {', '.join(sheet.unused)}."] * bool(
            sheet.unused
        ) + preview.remarks[:MOST_REMARKS]
        remarks += [f"And {len(preview.remarks) - MOST_REMARKS} more such remarks."] * (
            len(preview.remarks) > MOST_REMARKS
        )
        st.markdown("  \n".join(map(escape, remarks)))
        visit.show_problem("import")
        st.button(
            "Import these",
            type="primary",
            disabled=not preview.people,
            on_click=visit.handler(_save, "import"),
            args=[sheet, on, cells, len(preview.people)],
        )


def _with(book: Book, sheet: Sheet, on: GiftList | None, cells: Cells) -> Imported:
    return with_sheet(
        book.with_list(book.lists.get(on.id, on)) if on else book, sheet, on.id if on else None, cells
    )


def _save(sheet: Sheet, on: GiftList | None, cells: Cells, count: int) -> None:
    visit.people().change(lambda book: _with(book, sheet, on, cells).book)
    st.session_state.update({"imported": True, "list": on.id if on else ""})
    start_afresh(f"Imported {count} {'person' if count == 1 else 'people'}.")
