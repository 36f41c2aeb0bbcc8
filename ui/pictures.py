"""A product's picture as HTML: its photo, or a tinted tile with an icon, which pretends to be nothing else."""

from markupsafe import Markup

from data.catalog.product import Product
from ui.wording import icon_of

HUES = (350, 160, 40, 215, 280, 100, 15)


def picture(product: Product, place: int, photos: bool = True, mark: str = "") -> Markup:
    """The browser loads a photo from the shop itself, and tells it nothing of this page's address."""
    if product.image and photos:
        inner = Markup('<img src="{}" alt="{}" referrerpolicy="no-referrer">').format(
            product.image, product.shown.title
        )
    else:
        inner = Markup('<span class="icon" aria-hidden="true">{}</span>').format(icon_of(product))
    inner += Markup('<span class="mark">{}</span>').format(mark) if mark else ""
    hue = HUES[place % len(HUES)]
    return Markup('<div class="picture" style="--hue: {}">{}</div>').format(hue, inner)
