"""From documents to a corpus: times, issues, references and backlinks."""
