"""The readers of a roadmap or plan: its steps, their status and dependencies, and the comments on them."""
