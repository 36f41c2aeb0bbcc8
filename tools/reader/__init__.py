"""Reads a shopper's message, in English or French, with rules and word lists."""

from tools.reader.numerals import Number, numbers
from tools.reader.reading import Reading, read
from tools.reader.words import in_french

__all__ = ["Number", "Reading", "in_french", "numbers", "read"]
