import pytest

from agent.models.builtin.reader import in_french
from data.vocabulary import BOTH, cue, load


@pytest.mark.parametrize(
    ("term", "french"),
    [
        ("hiking", "randonnée"),
        ("Father", "père"),
        ("christmas", "Noël"),
        ("gift card", "cartes cadeaux"),
        ("japan", "Japon"),
        ("ski gear", "matériel de ski"),
        ("brother's girlfriend", "copine du frère"),
        ("axolotls", "axolotls"),
        ("", ""),
    ],
)
def test_in_french(term: str, french: str) -> None:
    assert in_french(term) == french


@pytest.mark.parametrize("table", ["relations", "occasions", "professions", "interests", "things"])
def test_every_name_has_its_french(table: str) -> None:
    assert load("en/terms")[table].keys() == load("fr/terms")[table].keys()


def test_every_cue_compiles_in_both_languages() -> None:
    for name in load("en/cues"):
        cue(BOTH, name)
