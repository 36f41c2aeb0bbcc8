"""Three exercises for the end of the lesson. Check yours with `pytest exercises`."""
