"""Measurements of the agent: tasks, scoring and benchmarks."""
