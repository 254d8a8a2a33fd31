"""Recurring problems: friction grouped by what it is about, and the changes that were made for each."""
