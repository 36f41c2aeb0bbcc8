"""The Catalog page: bring a shop or a file, and switch sources on and off."""

import re
from collections.abc import Callable

import streamlit as st

from data.catalog.origin import Origin
from data.catalog.sample_source import SAMPLE
from data.errors import Problem
from data.tables import SourceRow
from ui.web import visit
from ui.web.escaping import escape
from ui.wording import source_in_words

MAPPED = ("title", "price", "description", "category", "stock", "image", "url", "id")
TABS = ("A shop", "A file", "An MCP server")


def page() -> None:
    st.set_page_config(layout="centered")
    st.title("Catalog", anchor=False)
    catalog = visit.app().catalog
    if visit.is_host():
        _add()
    visit.show_problem()
    st.subheader("Sources", anchor=False)
    counts, rows = catalog.counts(), catalog.sources()
    for row in rows:
        _source(row, counts)
    if not any(row.enabled for row in rows):
        st.warning("Every source is off, so there is nothing to offer.")


def _add() -> None:
    from data.catalog import sources  # the importers load only when this page does
    from data.catalog.fetch import typed_address
    from data.catalog.importing.flat import NeedsColumns

    what = st.segmented_control("Add", TABS, default=TABS[0], required=True)
    with st.form(f"add-{what}"):
        upload, columns = None, {}
        if what == "A file":
            upload = st.file_uploader(
                "A Shopify, WooCommerce or Google export, or any table with a name and a price"
            )
            if headers := st.session_state.get("headers", {}).get(upload and upload.file_id):
                with st.container(horizontal=True):
                    columns = {
                        field: st.selectbox(field.capitalize(), headers, None, width=150) or ""
                        for field in MAPPED
                    }
            origin = Origin(kind="upload", location=upload.name if upload else "")
        elif what == "A shop":
            address = st.text_input(
                "Address of a Shopify or WooCommerce shop, or of a feed", placeholder="shop.example"
            )
            origin = Origin(kind="feed", location=address)
        else:
            origin = Origin(
                kind="mcp", location=st.text_input("Address", placeholder="https://vendor.example/mcp")
            )
        with st.container(horizontal=True):
            name = st.text_input("Name (optional)", max_chars=60)
            currency = st.text_input("Currency, if the prices name none", max_chars=3, placeholder="USD")
        submitted = st.form_submit_button("Import", type="primary")

    def run(progress: Callable[[str], object]) -> list[str]:
        if not origin.location.strip():
            raise Problem("Choose a file first." if what == "A file" else "Paste an address first.")
        chosen = {
            "currency": currency.strip(),
            "columns": {field: header for field, header in columns.items() if header},
        }
        if origin.kind == "mcp":  # a page never starts a program
            chosen["location"] = typed_address(origin.location)
        data = upload.getvalue() if upload else b""
        try:
            return sources.add(
                visit.app().catalog, origin.model_copy(update=chosen), name or None, data, progress
            ).lines()
        except NeedsColumns as unknown:
            st.session_state["headers"] = {upload.file_id: unknown.headers} if upload else {}
            raise

    if submitted:
        _with_progress(run)
    if refreshed := st.session_state.pop("refresh", None):
        _with_progress(lambda progress: sources.refresh(visit.app().catalog, refreshed, progress).lines())
    if report := st.session_state.pop("imported", None):
        st.success("  \n".join(map(escape, report)), icon=":material/task_alt:")


def _with_progress(work: Callable[[Callable[[str], object]], list[str]]) -> None:
    with st.status("Reading") as status:
        try:
            st.session_state["imported"] = work(lambda doing: status.update(label=escape(doing)))
        except Problem as problem:
            st.session_state["problem"] = re.sub(
                r", as in --.*", " above.", str(problem)
            )  # flags are the terminal's
    st.rerun()


def _source(row: SourceRow, counts: dict[str, int]) -> None:
    catalog, key = visit.app().catalog, row.name
    with st.container(border=True, gap="xsmall", key=f"source-{key}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.toggle(
                f"**{escape(row.name)}**",
                row.enabled,
                key=f"on-{key}-{row.enabled}",
                disabled=not visit.is_host(),
                on_change=visit.handler(catalog.switch),
                args=[row.name, not row.enabled],
                width="stretch",
            )
            if visit.is_host() and row.name != SAMPLE:
                if Origin.of(row).kind != "upload":
                    st.button(
                        "Refresh",
                        key=f"refresh-{key}",
                        type="tertiary",
                        on_click=st.session_state.update,
                        args=[{"refresh": row.name}],
                    )
                st.button(
                    "Remove",
                    key=f"remove-{key}",
                    type="tertiary",
                    on_click=visit.handler(catalog.remove),
                    args=[row.name],
                )
        if visit.is_host():  # a path or a feed's address may be private
            st.caption(escape(source_in_words(row, counts)))
