"""The check on a model's words, against model-written replies that no rule was written for."""

import json
from collections import Counter
from datetime import date
from pathlib import Path

from data.catalog.product import Product
from data.money import Money
from tools.shopping.brief import Brief
from tools.shopping.effects import BriefUpdated, Card, Shown
from tools.shopping.grounding import correction
from tools.shopping.state import Shopping

REPLIES = Path(__file__).parents[2] / "evals" / "requests" / "held-out-replies.jsonl"
PRICES = {"Trail flask": "34", "Wool socks": "18.50", "Head torch": "42", "Pocket map case": "27.99"}


def test_the_published_figures_hold():
    products = [Product(id=f"shop:{title}", title=title, price=Money.of(p)) for title, p in PRICES.items()]
    shopping = (
        Shopping()
        .after_message("A gift for my dad, who loves hiking. Up to $60.", date.today())
        .after(BriefUpdated(brief=Brief(relationship="father", budget_max=Money.of(60))))
        .after(Shown(cards=tuple(Card(product=product, reason="", score=1) for product in products)))
    )
    replies = map(json.loads, REPLIES.read_text("utf-8").splitlines())
    held_back = Counter(reply["kind"] for reply in replies if correction(reply["text"], shopping))
    assert held_back == {"true_amounts": 4, "invented_price": 25, "false_order_claim": 22}
