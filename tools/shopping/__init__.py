"""Shopping for one person: the brief, and a module for each tool."""

from functools import partial

from data.moved import moved_name

__getattr__ = partial(moved_name, __name__)
