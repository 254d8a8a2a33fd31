"""Lessons: what went wrong and the rule that came of it, many to a file or one."""
