"""From a root folder to sources: discovery, decoding, git history and the cache. The only reader of the disk."""
