"""The MkDocs plugin, and what it needs to live in somebody's site."""
