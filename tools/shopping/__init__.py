"""Shopping for one person: the brief, and a module for each tool."""

from data.moved import moved_names

__getattr__ = moved_names(__name__)
