"""The loop, its log and the models that drive it."""

import data.moved  # noqa: F401  (keeps old import paths working)
