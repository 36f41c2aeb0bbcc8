"""The glass box: views of the real log and the real loop."""
