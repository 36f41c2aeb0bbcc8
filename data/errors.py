"""The exceptions whose messages are written for people."""


class Problem(Exception):
    """Something that a person can put right. Shown as a sentence, never as a traceback."""


class Unreachable(Problem):
    """A shop or a live source gave no usable answer."""
