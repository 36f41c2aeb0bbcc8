"""The gift agent. `domain.py` puts it together."""
