"""Readers of what a postmortem says: its facts, its timeline and its causes."""
