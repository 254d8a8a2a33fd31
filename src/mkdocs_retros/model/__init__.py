"""What was read: frozen dataclasses that every layer shares.

Lines are 1-based in the source file, paths are POSIX and relative to the root, and times are ISO 8601
in UTC or a bare date. Every `html` field is sanitised, with its links still to be resolved.
"""
