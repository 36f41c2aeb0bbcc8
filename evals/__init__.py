"""Measurements of the agent: tasks, scoring and benchmarks."""

import data.moved  # noqa: F401  (keeps old import paths working)
