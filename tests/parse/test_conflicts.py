from parse.reading import codes

CONFLICT = "<<<<<<< HEAD\n- Late standups\n=======\n- Long standups\n>>>>>>> theirs\n"


def test_a_merge_conflict_is_reported_at_its_first_marker():
    assert ("merge-conflict", 5) in codes(f"# Retro\n\n## Stop\n\n{CONFLICT}")


def test_a_conflict_that_is_quoted_in_a_code_block_is_not():
    assert codes(f"# Retro\n\n## Stop\n\n- Merging by hand\n\n```\n{CONFLICT}```\n") == []
