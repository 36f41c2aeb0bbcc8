"""Products as a table, with their pictures."""

import streamlit as st

from data.catalog.product import Product
from ui.wording import price_tag

MOST_SHOWN = 500


def product_table(products: list[Product]) -> None:
    rows = [
        {
            "Picture": each.image,
            "Title": each.title,
            "Price": price_tag(each, None),
            "Stock": {0: "Sold out", None: ""}.get(each.stock, str(each.stock)),
            "Options": ", ".join(
                option.name + " (sold out)" * (option.stock == 0) for option in each.variants
            ),
            "Link": each.url,
        }
        for each in products[:MOST_SHOWN]
    ]
    if not rows:
        st.caption("No product matches.")
        return
    columns = {
        "Picture": st.column_config.ImageColumn("", width=56),
        "Link": st.column_config.LinkColumn(display_text="Open"),
    }
    st.dataframe(
        rows,
        hide_index=True,
        column_config=columns,
        height=min(320, 38 + 44 * len(rows)),
        row_height=44,
        placeholder="",
    )
    if len(products) > MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN} of {len(products):,}.")
