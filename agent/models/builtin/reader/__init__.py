"""Reads a shopper's message, in English or French, with rules and word lists."""

from agent.models.builtin.reader.reading import Reading, language_of, read
from data.numerals import Number, numbers
from data.vocabulary import in_french

__all__ = ["Number", "Reading", "in_french", "language_of", "numbers", "read"]
