"""The loop, its log and the models that drive it."""
