"""The families of pages. Each is a function of the `Site` that yields its pages and their assets."""
