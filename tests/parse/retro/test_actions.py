import pytest
from parse.reading import document


@pytest.mark.parametrize(
    ("text", "owner", "done"),
    [
        ("Write it", None, None),
        ("[x] Write it @mei", "@mei", True),
        ("[ ] Mei: write it", "Mei", False),
        ("Write it (Owner: Mei)", "Mei", None),
        ("Write it — Owner: TBD", None, None),
        ("Automation: write it", None, None),
        ("Upgrade @acme/queue", None, None),
        ("~~Write it~~", None, True),
        ("Write it (done)", None, True),
        ("Get it done", None, None),
    ],
)
def test_an_owner_and_a_done_mark_are_never_assumed(text, owner, done):
    (action,) = document(f"# R\n## Actions\n- {text}\n").actions
    assert (action.owner, action.done) == (owner, done)
