"""Reads a shopper's message, in English or French, with rules, word lists and a learnt tagger."""

from agent.models.builtin.learned.language import language_of
from agent.models.builtin.reader.reading import Reading, read
from data.numerals import Number, numbers
from data.vocabulary import in_french

__all__ = ["Number", "Reading", "in_french", "language_of", "numbers", "read"]
