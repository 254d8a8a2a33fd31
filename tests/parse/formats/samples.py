"""A path that leads to each format, and scraps of each one's syntax, for the property test and the fuzzer."""

PATHS = (
    *("tasks/lessons.md", ".jules/bolt.md", "docs/solutions/a/b.md", "lessons-learned.md", "notes/sprint4.md"),
    *("phases/01-02-PLAN.md", "specs/a/tasks.md", ".kittify/missions/01A/retrospective.yaml", "docs/architecture.md"),
    *("incidents/a.md", "incidents/a.rst", "incidents/a.mdx", "incidents/a.qmd", "incidents/a.html.md.erb"),
)
PIECES = (
    *("\n", "\n\n", "  ", "- ", "1. ", "**", "# ", "## ", "### ", "```\n", "====\n", "|a|b|\n|-|-|\n|", "|", "> "),
    *("# Lessons\n", "## 2026-01-05 - Ports\n", "[LRN-20260107-001] ", "(2026-01-06)", "Never do it. ", "It broke"),
    *("**Mistake:** ", "Rule: ", "### Rule\n", "## Problem\n", "## Solution\n", "|Mistake|Rule|\n|-|-|\n|a|b|\n"),
    *("---\nproblem_type: a\n---\n", "## Retrospective\n", "### What went well\n", "### Problems\n", "## Roadmap\n"),
    *("<objective>\n", "</objective>\n", "<task>\n", "</task>\n", "<name>", "</name>\n", "Task 1: ", "### WP01: "),
    *("mission:\n  mission_slug: ", "gaps:\n", "proposals:\n", "- note: ", "  state: {status: rejected}\n"),
    *("## Timeline\n", "- 09:10 ", "## Root cause\n", "<%= a %>", "::: {.note}\n", "<Note>", ".. note:: "),
    *("<<<<<<< HEAD\n", ">>>>>>> theirs\n"),
)
