"""The web app and the command line."""

import data.moved  # noqa: F401  (keeps old import paths working)
