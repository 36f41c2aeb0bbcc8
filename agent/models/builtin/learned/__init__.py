"""What the planner learns from the labelled sentences in data/talk. None of it is an LLM."""
