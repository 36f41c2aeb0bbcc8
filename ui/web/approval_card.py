"""The approval card, and the draft that follows it."""

from urllib.parse import urlsplit

import streamlit as st

from agent import actions
from agent.events import ApprovalRequested
from agent.gifts import buttons
from agent.store.conversations import shorten
from tools.checkout.cart_links import sellers_link
from tools.checkout.order import MAX_NOTE, MAX_QUANTITY, Draft, Order
from tools.group.plan import Plan
from tools.shopping.state import Shopping
from ui.web import visit
from ui.web.escaping import escape
from ui.web.gift_cards import option_box
from ui.web.plan_card import reason_and_swap
from ui.web.visit import words
from ui.wording import labelled, receipt, small_print


def approval_card(request: ApprovalRequested, shopping: Shopping, can_approve: bool = True) -> None:
    """Every button's key names the request, so a click on a stale card can never approve a newer one."""
    plan, currency = shopping.plan, (shopping.plan or shopping.brief).currency
    with st.container(border=True, key="approval", gap="xsmall"):
        order = request.order
        if isinstance(order, Order):
            st.subheader(words("approve_draft"), anchor=False)
            _order(order, currency, plan)
        else:  # from a tool that someone has added
            st.subheader(words("approve_this"), anchor=False)
            st.text(order.terms())
        for warning in order.warnings:
            st.warning(escape(warning), icon=":material/warning:")
        if isinstance(order, Order):
            notes = small_print([line.product for line in order.lines], currency, visit.language())
            st.caption(f"{words('approving_saves')} {escape(notes)}")
            if st.session_state.get("editing") == request.id:
                return _editor(request, order, shopping)
        with st.container(horizontal=True):
            approve, reject = actions.approve(request.id), actions.reject(request.id)
            st.button(
                words("approve"),
                key=f"approve-{request.id}",
                type="primary",
                disabled=not can_approve,
                on_click=visit.do,
                args=[approve],
            )
            if isinstance(order, Order):
                st.button(words("edit"), key=f"edit-{request.id}", on_click=_edit, args=[request.id])
            st.button(words("reject"), key=f"reject-{request.id}", on_click=visit.do, args=[reject])


def waiting_card(request: ApprovalRequested, shopping: Shopping) -> None:
    """As the shopper saw it, less its buttons."""
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Waiting for the shopper's approval**")
        _order(request.order, shopping.brief.currency) if isinstance(request.order, Order) else st.text(
            request.order.terms()
        )


def draft_card(draft: Draft, key: str = "") -> None:
    """`key` tells two drawings of one draft apart."""
    with st.container(border=True, key=f"draft-{draft.id}{key}", gap="xsmall"):
        st.success(f"**{words('draft_made')}** {escape(draft.notice)}", icon=":material/task_alt:")
        _order(draft.order, draft.order.shoppers_currency)
        if notes := small_print(
            [line.product for line in draft.order.lines], draft.order.shoppers_currency, visit.language()
        ):
            st.caption(escape(notes))
        sellers = {
            sellers_link(line): f"{line.product.seller}: {line.name}"
            for line in draft.order.lines
            if line.product.seller
        }
        for link in draft.links:
            st.link_button(
                words(
                    "open_shop", host=escape(shorten(sellers.get(link) or urlsplit(link).hostname or "", 70))
                ),
                link,
                type="primary",
                icon=":material/shopping_cart:",
            )
        st.download_button(
            words("download_draft"),
            receipt(draft),
            f"{draft.id}.txt",
            icon=":material/download:",
            on_click="ignore",
            key=f"download-{draft.id}{key}",
        )


def _order(order: Order, currency: str | None, plan: Plan | None = None) -> None:
    for line in order.lines:
        with st.container(gap=None):
            seller = f" · {escape(line.product.seller)}" if line.product.seller else ""
            _row(escape(line.in_words()) + seller, escape(line.subtotal.beside(currency, visit.language())))
            if plan and (part := plan.part_with(line.product.id)):
                reason_and_swap(plan, part)
    _row(f"**{words('label_total')}**", f"**{escape(order.total.beside(currency, visit.language()))}**")
    st.text(labelled("gift_note", order.gift_note or words("change_none"), visit.language()))


def _row(left: str, right: str) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        st.markdown(left)
        st.markdown(right)


def _edit(request_id: str | None) -> None:
    st.session_state["editing"] = request_id


def _editor(request: ApprovalRequested, order: Order, shopping: Shopping) -> None:
    with st.form(f"editor-{request.id}", border=False):
        for place, line in enumerate(order.lines):
            label = words("quantity_of", title=escape(line.product.shown.title))
            st.number_input(
                label,
                0,
                max(MAX_QUANTITY, line.quantity),
                line.quantity,
                key=f"quantity-{request.id}-{place}",
            )
            product = shopping.offered.get(line.product.id) or visit.app().catalog.get(line.product.id)
            if line.variant and product:
                option_box(
                    product,
                    words("option_of", title=escape(product.title)),
                    line.variant,
                    f"variant-{request.id}-{place}",
                )
        st.text_area(words("gift_note"), order.gift_note or "", max_chars=MAX_NOTE, key=f"note-{request.id}")
        with st.container(horizontal=True):
            st.form_submit_button(
                words("update_order"), type="primary", on_click=_update, args=[request, order]
            )
            st.form_submit_button(words("cancel"), on_click=_edit, args=[None])


@visit.handler
def _update(request: ApprovalRequested, order: Order) -> None:
    typed = st.session_state
    quantities = [typed[f"quantity-{request.id}-{place}"] for place in range(len(order.lines))]
    variants = [
        typed.get(f"variant-{request.id}-{place}") or line.variant for place, line in enumerate(order.lines)
    ]
    visit.do(buttons.edit_order(order, quantities, typed[f"note-{request.id}"], variants))
