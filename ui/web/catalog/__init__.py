"""The Catalog page: bring a shop or a file, look through each source, and switch it on or off."""

from functools import partial

import streamlit as st

from data.catalog.origin import Origin
from data.catalog.sample_source import SAMPLE
from data.tables import SourceRow
from data.text import plain
from ui.web import visit
from ui.web.catalog.products import product_table
from ui.web.confirming import confirm
from ui.web.escaping import escape
from ui.wording import source_in_words

REMOVING = "Its products will no longer be offered. Past conversations keep their cards. To keep it for later, switch it off instead."


def page() -> None:
    st.set_page_config(layout="centered")
    st.title("Catalog", anchor=False)
    catalog = visit.app().catalog
    if visit.is_host():
        from ui.web.catalog.adding import add_a_source  # the importers load only when this page does

        add_a_source()
    visit.show_problem()
    st.subheader("Sources", anchor=False)
    counts, rows = catalog.counts(), catalog.sources()
    for row in rows:
        _source(row, counts)
    if not any(row.enabled for row in rows):
        st.warning("Every source is off, so there is nothing to offer.")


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
                if st.button("Remove…", key=f"remove-{key}", type="tertiary"):
                    confirm(
                        "Remove this source?",
                        f"{row.name}: {source_in_words(row, counts)}\n\n{REMOVING}",
                        "Remove",
                        partial(visit.handler(catalog.remove), row.name),
                    )
        if visit.is_host():  # a path or a feed's address may be private
            st.caption(escape(source_in_words(row, counts)))
        if row.enabled or visit.is_host():
            _browse(row.name)


def _browse(source: str) -> None:
    products = st.expander("Its products", type="compact", key=f"products-{source}", on_change="rerun")
    if not products.open:
        products.text("…")
        return
    with products:
        words = plain(
            st.text_input(
                "Search", key=f"search-{source}", placeholder="Search", label_visibility="collapsed"
            )
        ).split()
        found = [
            each
            for each in visit.app().catalog.products(source)
            for text in [
                plain(
                    " ".join((each.title, each.category, each.description, *each.interests)) if words else ""
                )
            ]
            if all(word in text for word in words)
        ]
        product_table(found)
