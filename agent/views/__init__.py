"""Ways to read the log: as a timeline, step by step, as a trace and as spans."""
