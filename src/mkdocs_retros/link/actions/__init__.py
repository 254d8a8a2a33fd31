"""What became of each action."""
