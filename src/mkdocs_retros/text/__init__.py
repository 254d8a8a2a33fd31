"""Plain text, for every layer above: sentences, fences, fields, dates, statuses, words and their likeness."""
