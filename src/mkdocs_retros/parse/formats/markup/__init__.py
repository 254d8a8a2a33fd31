"""Other markup languages, each turned into Markdown so that there is still one parser."""
