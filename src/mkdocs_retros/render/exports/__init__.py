"""The corpus as JSON and as CSV. Keys may be added to either, and are never renamed or removed."""
