"""From a message to what it asks for, of which cards, and what it changes in the brief."""
