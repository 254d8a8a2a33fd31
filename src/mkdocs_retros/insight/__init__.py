"""From a corpus to figures: trends, themes, the history of rule changes, progress and the digest."""
