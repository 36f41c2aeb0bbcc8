"""Conversations about the gift list, checked against the list itself: `python -m evals.lists [FILE]`."""
