"""The one exception whose message is written for people."""


class Problem(Exception):
    """Something that a person can put right. Shown as a sentence, never as a traceback."""
