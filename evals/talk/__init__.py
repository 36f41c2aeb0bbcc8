"""Conversations of several turns, each turn judged right, wrong, or answered with a question."""
