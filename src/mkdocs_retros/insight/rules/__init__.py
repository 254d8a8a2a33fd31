"""What came of the rules in instruction files: which were broken again, which are stale, which lie unused."""
