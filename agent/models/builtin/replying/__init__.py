"""What the planner does about it: search, show, answer, order, or ask."""
