"""Issues: their documents, trackers, times, commits and releases."""
