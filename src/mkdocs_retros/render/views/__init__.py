"""What several pages show. `templates/parts/` has the macros that draw it."""
