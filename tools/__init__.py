"""What the agent can do, and the rules that hold whichever model asks."""

import data.moved  # noqa: F401  (keeps old import paths working)
