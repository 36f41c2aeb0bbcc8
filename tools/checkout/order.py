"""What a shopper approves, and the draft that comes of it."""

from data.catalog.product import Product
from data.frozen import Frozen
from data.money import Money
from data.phrases import phrase
from tools.contract import Proposal

MAX_QUANTITY = 20
MAX_NOTE = 300
ABANDONED = "It is unknown whether the merchant opened a session. If it did, nothing is paid, and the session will expire."


class Line(Frozen):
    product: Product  # as it stood when approval was asked
    quantity: int
    variant: str | None = None
    recipient: str | None = None
    label: str | None = None  # the recipient as the shopper reads it, where an order has several
    note: str | None = None

    @property
    def subtotal(self) -> Money:
        return self.product.price.times(self.quantity)

    @property
    def name(self) -> str:
        return self.product.shown.title + (f" ({self.variant})" if self.variant else "")

    def in_words(self) -> str:
        what = f"{self.quantity} × {self.name}"
        return f"{self.label}: {what}" if self.label else what


class Quote(Frozen):
    """A merchant's session whose total was not the approved one. Approving it makes no second session."""

    session: str
    total: Money


class Order(Proposal):
    makes = "draft"
    if_abandoned = ABANDONED
    kind: str = "order"
    lines: tuple[Line, ...]
    gift_note: str | None = None
    quote: Quote | None = None
    language: str = "en"
    shoppers_currency: str | None = None

    @property
    def total(self) -> Money:
        if self.quote:
            return self.quote.total
        currency = self.lines[0].subtotal.currency
        return Money(minor=sum(line.subtotal.minor for line in self.lines), currency=currency)

    def in_words(self) -> str:
        return ", ".join(line.in_words() for line in self.lines)

    def terms(self) -> str:
        return str(phrase("change", self.language, label=self.in_words(), value=self.written(self.total)))

    def written(self, amount: Money) -> str:
        return amount.beside(self.shoppers_currency, self.language)


class Draft(Frozen):
    id: str
    order: Order
    links: tuple[str, ...] = ()
    notice: str  # what the back end did, and did not do
