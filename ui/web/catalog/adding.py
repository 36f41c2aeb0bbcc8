"""Adding a source: read it, show what would be stored, and replace nothing unasked."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from data.catalog import sources
from data.catalog.fetch import Progress, typed_address
from data.catalog.importing.flat import NeedsColumns
from data.catalog.origin import Origin
from data.errors import Problem
from ui.web import visit
from ui.web.catalog.products import product_table
from ui.web.escaping import escape

MAPPED = ("title", "price", "sale_price", "description", "category", "stock", "size", "image", "url", "id")
TABS = ("A shop", "A file", "An MCP server")


def add_a_source() -> None:
    what = st.segmented_control("Add", TABS, default=TABS[0], required=True)
    reading: sources.Reading | None = st.session_state.get("reading")
    above = st.container()
    _form(what, f"add-{st.session_state.get('imports', 0)}")  # it stays, so that a currency can be put right
    if reading:
        with above:
            _preview(reading)
    if refreshed := st.session_state.pop("refresh", None):
        with _working() as progress:
            st.session_state["imported"] = sources.refresh(visit.app().catalog, refreshed, progress).lines()
    if report := st.session_state.pop("imported", None):
        above.success("  \n".join(map(escape, report)), icon=":material/task_alt:")


def _form(what: str, key: str) -> None:
    """Its key changes with each import, so that no name or currency is left over for the next."""
    upload, columns, shop = None, {}, ""
    with st.form(f"{key}-{what}"):
        if what == "A file":
            upload = st.file_uploader(
                "A shop's product export, a feed, or any table with a name and a price", key=f"{key}-file"
            )
            if headers := st.session_state.get("headers", {}).get(upload and upload.file_id):
                with st.container(horizontal=True):
                    columns = {
                        field: st.selectbox(
                            field.replace("_", " ").capitalize(),
                            headers,
                            None,
                            key=f"{key}-{field}",
                            width=150,
                        )
                        for field in MAPPED
                    }
            kind, location = "upload", upload.name if upload else ""
            shop = st.text_input(
                "The shop's address, for links (optional)", key=f"{key}-shop", placeholder="shop.example"
            )
        elif what == "A shop":
            label = "Address of a Shopify or WooCommerce shop, or of a feed"
            kind, location = "feed", st.text_input(label, key=f"{key}-feed", placeholder="shop.example")
        else:
            kind, location = (
                "mcp",
                st.text_input("Address", key=f"{key}-mcp", placeholder="https://vendor.example/mcp"),
            )
        with st.container(horizontal=True):
            name = st.text_input("Name (optional)", max_chars=60, key=f"{key}-name")
            currency = st.text_input(
                "Currency, if the prices name none", max_chars=3, key=f"{key}-currency", placeholder="USD"
            )
        if not st.form_submit_button("Preview", type="primary"):
            return
    st.session_state["reading"] = None
    with _working() as progress:
        if not location.strip():
            raise Problem("Choose a file first." if what == "A file" else "Paste an address first.")
        origin = Origin(
            kind=kind,
            location=typed_address(location) if kind == "mcp" else location,  # a page never starts a program
            currency=currency.strip(),
            columns={field: header for field, header in columns.items() if header},
            shop=shop.strip(),
        )
        try:
            data = upload.getvalue() if upload else b""
            st.session_state["reading"] = sources.look_at(
                visit.app().catalog, origin, name or None, data, progress
            )
        except NeedsColumns as unknown:
            st.session_state["headers"] = {upload.file_id: unknown.headers} if upload else {}
            raise


def _preview(reading: sources.Reading) -> None:
    catalog, imported = visit.app().catalog, reading.imported
    with st.container(border=True, gap="xsmall"):
        st.markdown(
            "  \n".join(
                map(
                    escape,
                    imported.lines("Ready to import") if imported.harvest.products else ["It answers."],
                )
            )
        )
        if imported.harvest.products:
            product_table(imported.harvest.products)
        names, counts = {"Import": imported.name}, catalog.counts()
        if rivals := sources.rivals(catalog, reading):
            st.warning(f"This has the name, or most of the products, of: {escape(', '.join(rivals))}.")
            names = {f"Replace {name} ({sources.in_words(counts.get(name, 0))})": name for name in rivals}
            names["Keep both"] = sources.unused_name(catalog, imported.name)
        with st.container(horizontal=True):
            chosen = [
                name
                for label, name in names.items()
                if st.button(escape(label), type="secondary" if rivals else "primary")
            ]
            st.button("Cancel", type="tertiary", on_click=st.session_state.update, args=[{"reading": None}])
    if chosen:
        with _working() as progress:
            lines = sources.save(catalog, reading.called(chosen[0]), progress).lines()
            st.session_state.update(
                imported=lines, reading=None, imports=st.session_state.get("imports", 0) + 1
            )


@contextmanager
def _working() -> Iterator[Progress]:
    with st.status("Reading") as status:
        try:
            yield lambda doing: status.update(label=escape(doing))
        except Problem as problem:
            st.session_state["problem"] = re.sub(
                r", as in --.*", " above.", str(problem)
            )  # flags are the terminal's
    st.rerun()
