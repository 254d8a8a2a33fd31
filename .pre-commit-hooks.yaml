- id: retros-check
  name: Check retros, plans and roadmaps
  entry: retros check
  language: python
  files: (?i)\.(md|markdown|txt|ya?ml)$|(^|/)meta\.json$
  # Links and issue numbers are checked across files, so the hook always reads them all.
  pass_filenames: false
