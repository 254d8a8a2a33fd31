"""A folder or a module for each format. `table.py` lists them."""
