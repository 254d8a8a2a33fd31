"""What a document says of itself: front matter, title, issue, date and mission."""
