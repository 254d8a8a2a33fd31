"""The questions that only a reader can settle."""
