"""The models that can drive the loop. `protocol.py` is all that the loop knows of them."""
