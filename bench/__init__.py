"""Benchmarks: `make bench`. They are not shipped in the wheel."""
