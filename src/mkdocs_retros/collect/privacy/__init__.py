"""Who may see what: authors' marks, the one answer for each path and commit, and the masking of secrets."""
