"""Phrases that the page and the terminal share."""

from babel.dates import format_date
from babel.numbers import format_decimal

from agent.views.timeline import Entry
from data.catalog.origin import Origin
from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE, SAMPLE_NOTICE
from data.money import rate_date
from data.phrases import phrase
from data.tables import SourceRow
from data.text import word_list
from tools.checkout.order import Draft
from tools.shopping.fit import kind_of

GUIDED = "Guided mode is on: rules fill in the limits and narrow the model's choices."


def meter(entry: Entry, language: str = "en") -> str:
    """ "step 2 · 0.3 s · 812 tokens · $0.0004" """
    seconds = format_decimal(entry.seconds, "0.0", language)
    parts = [phrase("numbered_step", language, number=entry.step)] if entry.step else []
    parts.append(f"{seconds} s" if entry.seconds >= 0.1 else f"{entry.seconds * 1000:.0f} ms")
    if usage := entry.usage:
        count = format_decimal(usage.tokens, locale=language)
        parts.append(phrase("about_tokens" if usage.estimated else "tokens", language, count=count))
        if usage.cost_usd != 0:
            parts.append(
                phrase("cost_unknown", language) if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
            )
    return " · ".join(parts)


def price_tag(product: Product, currency: str | None, language: str = "en") -> str:
    varies = len({option.price for option in product.variants if option.stock != 0}) > 1
    price = product.price.beside(currency, language)
    return str(phrase("from_price", language, price=price)) if varies else price


def cautions(product: Product, language: str = "en") -> list[str]:
    left = [option.name for option in product.variants if option.stock != 0]
    return [*([phrase("only_option", language, option=left[0])] if len(left) == 1 else []), *product.warnings]


def icon_of(product: Product) -> str:
    return product.icon or str(word_list("kinds")["icons"][kind_of(product)])


def rating_in_words(product: Product, language: str = "en") -> str:
    if not (rating := product.rating):
        return ""
    stars = f"★ {format_decimal(rating.stars, '0.0', language)}" + (
        f" ({rating.count})" if rating.count else ""
    )
    return str(
        phrase("rating_of_variant" if rating.of_variant else "rating_of_product", language, stars=stars)
    )


def small_print(products: list[Product], currency: str | None, language: str = "en") -> str:
    notes = (
        [phrase("sample_notice", language)] if any(product.source == SAMPLE for product in products) else []
    )
    if any("≈" in product.price.beside(currency) for product in products):
        notes.append(rate_notice(language))
    return " ".join(notes)


def source_in_words(source: SourceRow, counts: dict[str, int]) -> str:
    origin = Origin.of(source)
    if origin.kind == "mcp":
        return f"Live, from the MCP server {origin.location}"
    count = counts.get(source.name, 0)
    return f"{count:,} product{'s' * (count != 1)}. {f'From {origin.location}' if origin.location else SAMPLE_NOTICE}"


def rate_notice(language: str = "en") -> str:
    return str(phrase("rate_notice", language, day=format_date(rate_date(), "d MMMM y", language)))


def labelled(key: str, value: object, language: str) -> str:
    return str(phrase("change", language, label=phrase(key, language), value=value))


def receipt(draft: Draft) -> str:
    order, language = draft.order, draft.order.language
    lines = [f"GiftGenius checkout {draft.id}", ""]
    for line in order.lines:
        lines += [
            f"{line.quantity} × {line.name}: {order.written(line.subtotal)}",
            f"    {line.product.url or ''}",
        ]
    lines += ["", labelled("label_total", order.written(order.total), language)]
    lines += [labelled("gift_note", order.gift_note, language)] * bool(order.gift_note)
    notes = small_print([line.product for line in order.lines], order.shoppers_currency, language)
    return "\n".join([*lines, "", draft.notice, *draft.links, notes])
