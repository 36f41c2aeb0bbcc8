"""Phrases that the page and the terminal share."""

from agent.views.timeline import Entry
from data.catalog.origin import Origin
from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE, SAMPLE_NOTICE
from data.money import rate_date
from data.tables import SourceRow
from tools.checkout.order import Draft

GUIDED = "Guided mode is on: rules fill in the limits and narrow the model's choices."


def meter(entry: Entry) -> str:
    """ "0.3 s · 812 tokens · $0.0004" """
    parts = [f"{entry.seconds:.1f} s" if entry.seconds >= 0.1 else f"{entry.seconds * 1000:.0f} ms"]
    if usage := entry.usage:
        parts.append(f"{'about ' * usage.estimated}{usage.tokens:,} tokens")
        if usage.cost_usd != 0:
            parts.append("cost unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}")
    return " · ".join(parts)


def price_tag(product: Product, currency: str | None) -> str:
    varies = len({option.price for option in product.variants if option.stock != 0}) > 1
    return "from " * varies + product.price.beside(currency)


def small_print(products: list[Product], currency: str | None) -> str:
    notes = [SAMPLE_NOTICE] if any(product.source == SAMPLE for product in products) else []
    if any("≈" in product.price.beside(currency) for product in products):
        notes.append(rate_notice())
    return " ".join(notes)


def source_in_words(source: SourceRow, counts: dict[str, int]) -> str:
    origin = Origin.of(source)
    if origin.kind == "mcp":
        return f"Live, from the MCP server {origin.location}"
    return f"{counts.get(source.name, 0):,} products. {f'From {origin.location}' if origin.location else SAMPLE_NOTICE}"


def rate_notice() -> str:
    return f"≈ is approximate, at the European Central Bank's reference rate of {rate_date():%d %B %Y}."


def receipt(draft: Draft) -> str:
    order = draft.order
    lines = [f"GiftGenius checkout {draft.id}", ""]
    for line in order.lines:
        lines += [f"{line.quantity} × {line.name}: {line.subtotal}", f"    {line.product.url or ''}"]
    lines += ["", f"Total: {order.total}"] + [f"Gift note: {order.gift_note}"] * bool(order.gift_note)
    return "\n".join(
        [*lines, "", draft.notice, *draft.links, small_print([line.product for line in order.lines], None)]
    )
