"""The plugin, the command and the exports: the only code that imports MkDocs."""
