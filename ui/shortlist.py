"""The shortlist side by side: a table for the page, and the same as a file to send to someone."""

from datetime import date

from babel.dates import format_date

from agent.models.builtin.noting import shoppers_language
from data.catalog.sample_source import SAMPLE
from data.phrases import phrase
from data.vocabulary import term_in
from tools.shopping.state import Shopping
from ui.pictures import picture
from ui.templating import TEMPLATES
from ui.wording import price_tag, rating_in_words, small_print


def side_by_side(shopping: Shopping, whole_page: bool = False, photos: bool = True) -> str:
    language, brief = shoppers_language(shopping), shopping.brief
    products = [card.product for card in shopping.shortlist]

    def words(key: str, **values: object) -> str:
        return str(phrase(key, language, **values))

    rows = {
        "price": [price_tag(each, brief.currency, language) for each in products],
        "why": [card.reason for card in shopping.shortlist],
        "about": [each.shown.description[:300] for each in products],
        "seller": [each.seller or "" for each in products],
        "rating": [rating_in_words(each, language) for each in products],
        "options": [", ".join(o.name for o in each.variants[:12] if o.stock != 0) for each in products],
        "warnings": [" ".join(each.warnings) for each in products],
    }
    who = len(shopping.briefs) == 1 and (brief.name or term_in(language, brief.who))
    return TEMPLATES.get_template(
        "shortlist_page.html.jinja" if whole_page else "shortlist.html.jinja"
    ).render(
        products=products,
        # A file has no icon font, so it holds only photos.
        pictures=[
            picture(each, place, photos) if (each.image and photos) or not whole_page else ""
            for place, each in enumerate(products)
        ],
        rows={words(f"label_{name}"): cells for name, cells in rows.items() if any(cells)},
        link_labels=[words("find_online" if each.source == SAMPLE else "see_listing") for each in products],
        title=words("shortlist_title_for", who=who) if who else words("shortlist_title"),
        language=language,
        footer=words("shortlist_footer", day=format_date(date.today(), "long", language)),
        small_print=small_print(products, brief.currency, language),
    )
