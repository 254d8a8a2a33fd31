"""From a source to a document. Pure: the same bytes and rules give the same result, so it caches and runs in parallel."""
