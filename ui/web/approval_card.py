"""The approval card, and the draft that follows it."""

import streamlit as st

from agent import actions
from agent.events import ApprovalRequested
from data.errors import Problem
from tools.order import MAX_NOTE, MAX_QUANTITY, Draft, Order
from ui.web import visit
from ui.web.escaping import escape
from ui.wording import receipt, small_print


def approval_card(request: ApprovalRequested, currency: str | None) -> None:
    """Every button's key names the request, so a click on a stale card can never approve a newer one."""
    with st.container(border=True, key="approval"):
        st.subheader("Approve this checkout draft?", anchor=False)
        _order(request.order, currency)
        for warning in request.order.warnings:
            st.warning(escape(warning), icon=":material/warning:")
        st.caption(
            f"Approving saves a draft and moves no money. {escape(small_print([line.product for line in request.order.lines], currency))}"
        )
        if st.session_state.get("editing") == request.id:
            _editor(request)
            return
        with st.container(horizontal=True):
            approve, reject = actions.approve(request.id), actions.reject(request.id)
            st.button(
                "Approve", key=f"approve-{request.id}", type="primary", on_click=visit.do, args=[approve]
            )
            st.button("Edit", key=f"edit-{request.id}", on_click=_edit, args=[request.id])
            st.button("Reject", key=f"reject-{request.id}", on_click=visit.do, args=[reject])


def draft_card(draft: Draft, key: str = "") -> None:
    """`key` tells two drawings of one draft apart."""
    with st.container(border=True, key=draft.id + key):
        st.success(f"**Checkout draft created.** {escape(draft.notice)}", icon=":material/task_alt:")
        _order(draft.order, None)
        if notes := small_print([line.product for line in draft.order.lines], None):
            st.caption(escape(notes))
        st.download_button(
            "Download the draft",
            receipt(draft),
            f"{draft.id}.txt",
            icon=":material/download:",
            on_click="ignore",
            key=f"download-{draft.id}{key}",
        )


def _order(order: Order, currency: str | None) -> None:
    rows = [(escape(line.in_words()), escape(line.subtotal)) for line in order.lines]
    for left, right in (*rows, ("**Total**", f"**{escape(order.total.beside(currency))}**")):
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            st.markdown(left)
            st.markdown(right)
    st.text(f"Gift note: {order.gift_note or 'none'}")


def _edit(request_id: str | None) -> None:
    st.session_state["editing"] = request_id


def _editor(request: ApprovalRequested) -> None:
    with st.form(f"editor-{request.id}", border=False):
        for place, line in enumerate(request.order.lines):
            label = f"Quantity of {escape(line.product.title)}"
            st.number_input(
                label,
                0,
                max(MAX_QUANTITY, line.quantity),
                line.quantity,
                key=f"quantity-{request.id}-{place}",
            )
        st.text_area("Gift note", request.order.gift_note or "", max_chars=MAX_NOTE, key=f"note-{request.id}")
        with st.container(horizontal=True):
            st.form_submit_button("Update order", type="primary", on_click=_update, args=[request])
            st.form_submit_button("Cancel", on_click=_edit, args=[None])


@visit.handler
def _update(request: ApprovalRequested) -> None:
    quantities = {
        line.product.id: quantity
        for place, line in enumerate(request.order.lines)
        if (quantity := st.session_state[f"quantity-{request.id}-{place}"])
    }
    if not quantities:
        raise Problem("An order needs at least one item. To drop it, press Cancel and then Reject.")
    visit.do(actions.choose(quantities, st.session_state[f"note-{request.id}"], label="I edited the order."))
