"""What the agent can do, and the rules that hold whichever model asks."""
