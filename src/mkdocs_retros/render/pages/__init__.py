"""One module for each family of pages. Each has `pages(site)`, which yields its pages and their assets."""
