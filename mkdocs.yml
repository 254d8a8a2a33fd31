site_name: mkdocs-retros
site_description: Learn from a repository's retros, plans and roadmaps.
site_url: !ENV [SITE_URL, ""]
repo_url: !ENV [REPO_URL, null]
edit_uri: !ENV [EDIT_URI, ""]

theme:
  name: material
  custom_dir: overrides
  font: false
  icon:
    logo: material/history
  features:
    - content.code.copy
    - navigation.instant
    - navigation.sections
    - navigation.tabs
    - navigation.top
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

plugins:
  - search
  - retros:
      root: docs/example
      prefix: demo
      title: Demo
      issue_url: https://example.com/tidepool/issues/{issue}
      git: false # the real commits would date the example; the hook gives it a fictional history

hooks:
  - demo/hook.py

markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

validation:
  anchors: warn

nav:
  - Manual:
      - Start:
          - index.md
          - agents.md
          - sprints.md
          - incidents.md
      - What it concludes:
          - pages.md
          - themes.md
          - review.md
          - actions.md
          - rules.md
          - history.md
          - lessons.md
      - What it reads:
          - formats.md
          - roadmaps.md
          - markdown.md
          - diagnostics.md
      - Reference:
          - configuration.md
          - command.md
          - publishing.md
          - secrets.md
          - export.md
          - customising.md
          - performance.md
          - architecture.md
