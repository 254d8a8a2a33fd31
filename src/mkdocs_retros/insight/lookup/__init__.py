"""The lessons that bear on a few words, a file, an issue or a diff."""
