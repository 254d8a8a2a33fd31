"""Frozen values that several pages show. The macros that draw `views/x.py` are in `templates/parts/x.html`."""
