"""What git knows: running it, reading its log, and the history of each file."""
