"""What is taken away from the site. Keys may be added to any JSON or CSV, and are never renamed or removed."""
