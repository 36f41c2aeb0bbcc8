"""A database written by each released version opens whole, and its conversations carry on."""

import shutil
from pathlib import Path

import pytest

from agent import actions
from agent.gifts import buttons
from agent.views.replay import requests
from data.money import Money
from tests.promises import stored_drafts

pytestmark = pytest.mark.sqlite
RELEASES = sorted(Path(__file__).with_name("releases").glob("*.db"))


@pytest.fixture(params=RELEASES, ids=lambda file: file.stem)
def upgraded(request, tmp_path, make_app):
    return make_app(database_url=f"sqlite:///{shutil.copy(request.param, tmp_path)}")


def opened(app, name):
    log = app.conversations.open(name)
    log.refresh()
    return log


def test_every_event_and_prompt_is_there(upgraded):
    logs = {row.id: opened(upgraded, row.id) for row in upgraded.conversations.newest()}
    assert {name: len(log.events) for name, log in logs.items() if name != "listed"} == {
        "drafted": 20,
        "waiting": 14,
        "long": 109,
        "group": 4,
    }
    assert len(list(requests(logs["drafted"], upgraded.conversations))) >= 4
    assert logs["long"].state.summary and logs["long"].state.shopping.brief.budget_max == Money.of(60, "EUR")
    assert logs["group"].state.shopping.plan


def test_briefs_and_cards_are_as_they_were_left(upgraded):
    shopping = opened(upgraded, "drafted").state.shopping
    assert (shopping.brief.relationship, shopping.brief.avoid) == ("father", ("alcohol",))
    assert shopping.drafts[0].order.lines[0].product in [card.product for card in shopping.cards]


def test_drafts_people_and_catalogs_are_there(upgraded):
    log = opened(upgraded, "drafted")
    (draft,) = log.state.shopping.drafts
    assert draft.order.total == Money.of(39) and len(stored_drafts(upgraded, log)) == 1
    father = upgraded.people().everyone()["father"]
    assert father.brief.avoid == ("alcohol",) and len(father.gifts) == 1
    assert upgraded.people().recall("father", "for dad").given == tuple(father.gifts)
    assert [gift.title for gift in upgraded.catalog.products("mine")] == [
        "Box kite",
        "Stunt kite",
        "Pocket kite",
    ]


def test_a_waiting_approval_can_still_be_given(upgraded):
    log = opened(upgraded, "waiting")
    (draft,) = upgraded.play(log, actions.approve(log.state.pending.id)).shopping.drafts
    assert draft.order.total == Money.of("39.50")


def test_a_long_conversation_carries_on(upgraded):
    cards = upgraded.play(opened(upgraded, "long"), actions.say("elle aime aussi le thé")).shopping.cards
    assert any("tea" in card.product.interests for card in cards)


@pytest.mark.parametrize("upgraded", RELEASES[1:], indirect=True, ids=lambda file: file.stem)
def test_lists_and_shortlists_are_there_and_a_change_can_still_be_undone(upgraded):
    log, (on,) = opened(upgraded, "listed"), upgraded.people().book().lists.values()
    assert (len(log.events), len(log.state.shopping.shortlist)) == (32, 1)
    assert (on.spent, on.committed) == (Money.of(22), Money.of(35))
    upgraded.play(log, buttons.undo_list_change(list(log.state.shopping.list_changes)[1]))
    assert upgraded.people().book().lists[on.id].spent == Money.of(0)
