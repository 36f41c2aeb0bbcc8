"""The planner and the gift list: who a message names, what it says of each, and the calls that follow."""
