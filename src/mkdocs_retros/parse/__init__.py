"""From a source to a document. Pure, so that it caches and runs in parallel."""
