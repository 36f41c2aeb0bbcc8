"""The lesson's exercises fail as they are handed out, and pass with their solutions."""

from importlib import import_module

import pytest

from exercises import test_exercises as checks


@pytest.mark.parametrize("name", ["add_a_tool", "add_a_guard", "your_own_agent"])
def test_an_exercise_fails_until_it_is_solved(name):
    check = getattr(checks, f"test_{name}")
    with pytest.raises(AssertionError):
        check(import_module(f"exercises.{name}"))
    check(import_module(f"exercises.solutions.{name}"))
