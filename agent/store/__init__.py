"""Where conversations are kept, and who runs them."""
