"""Phrases that the page and the terminal share."""

from agent.timeline import Entry
from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE, SAMPLE_NOTICE
from data.money import rate_date
from tools.order import Draft


def meter(entry: Entry) -> str:
    """ "0.3 s · 812 tokens · $0.0004" """
    parts = [f"{entry.seconds:.1f} s" if entry.seconds >= 0.1 else f"{entry.seconds * 1000:.0f} ms"]
    if usage := entry.usage:
        parts.append(f"{'about ' * usage.estimated}{usage.tokens:,} tokens")
        if usage.cost_usd != 0:
            parts.append("cost unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}")
    return " · ".join(parts)


def small_print(products: list[Product], currency: str | None) -> str:
    notes = [SAMPLE_NOTICE] if any(product.source == SAMPLE for product in products) else []
    if any(currency not in (None, product.price.currency) for product in products):
        notes.append(rate_notice())
    return " ".join(notes)


def rate_notice() -> str:
    return f"≈ is approximate, at the European Central Bank's reference rate of {rate_date():%d %B %Y}."


def receipt(draft: Draft) -> str:
    order = draft.order
    lines = [f"GiftGenius checkout {draft.id}", ""]
    for line in order.lines:
        lines += [f"{line.quantity} × {line.product.title}: {line.subtotal}", f"    {line.product.url or ''}"]
    lines += ["", f"Total: {order.total}"] + [f"Gift note: {order.gift_note}"] * bool(order.gift_note)
    return "\n".join(
        [*lines, "", draft.notice, *draft.links, small_print([line.product for line in order.lines], None)]
    )
