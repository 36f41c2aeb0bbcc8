"""Each test here runs against a loopback stand-in and, when its setting is given, against the real service."""

import os

import pytest


@pytest.fixture(params=["stand-in", "live"])
def live(request):
    """`live(name)` is None for the stand-in's turn. For the real one it is that setting, or a skip."""

    def setting(name, what):
        if request.param == "live":
            return os.environ.get(name) or pytest.skip(f"Set {name} to {what}")

    return setting
