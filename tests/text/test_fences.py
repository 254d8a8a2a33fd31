from mkdocs_retros.text.markdown import marking_code


def test_a_block_is_closed_only_by_its_own_kind_of_fence():
    lines = ["a", "~~~", "```", "b", "~~~", "c", "````md", "```", "````", "``` not `one`"]
    assert [line for line, is_code in marking_code(lines) if not is_code] == ["a", "c", "``` not `one`"]
