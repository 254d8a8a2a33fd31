"""What a set of incidents shows: which repeat, which causes recur, and what became of their actions."""
