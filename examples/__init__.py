"""Whole programs that use the loop."""
