"""Changes and rules: the commit of each change, and the past of each line of an instruction file."""
