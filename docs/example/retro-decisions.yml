# Fictional, like the rest of this example.
# What doubtful files, headings and actions are. `retros review` asks about the rest.
version: 1
actions:
  - id: 47eb13d7-e4969c
    text: Ask the staff in high season whether one page is still enough.
    is: done
    date: '2026-06-29'
