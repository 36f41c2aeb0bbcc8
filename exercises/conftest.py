from importlib import import_module

import pytest

from tests.conftest import isolated  # noqa: F401


@pytest.fixture
def work(request):
    """The student's module of the same name as the test."""
    return import_module(f"exercises.{request.node.name.removeprefix('test_')}")
