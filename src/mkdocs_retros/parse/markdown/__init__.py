"""Markdown as an outline of sections and blocks, and as safe HTML."""
