import pytest
from support import retro

MOCKS = [f"the mock typing of `vi.fn` was wrong in src/{name}.ts." for name in ("queue", "cart", "menu")]


def cited_by(repo, about):
    section = repo.retros("digest", "--about", about).stdout.partition("## What bit us")[2].partition("##")[0]
    return [int(line.partition("retro/")[2][:4]) for line in section.splitlines() if line.startswith("- ")]


@pytest.fixture
def shop(history):
    repo = history([MOCKS[0], "+`AGENTS.md` — added a rule on mock typing with `vi.fn`."], [MOCKS[1]], [MOCKS[2]], [])
    actions = "### Follow-ups\n\n- [ ] Split src/queue.ts.\n- [x] Buy milk.\n- Return a Promise<void>.\n"
    return repo.write({"notes/retro/0005-task.md": retro(5, when="2026-04-01T10:00:01Z", friction=[], more=actions)})


def test_it_gives_themes_returns_and_open_actions_with_citations(shop):
    digest = shop.retros("digest").stdout
    assert [line for line in digest.splitlines() if line.startswith("##")] == [
        "## What keeps recurring",
        "## What came back after a change",
        "## Open actions",
    ]
    assert "Last seen at `notes/retro/0003-task.md:20`" in digest
    assert "- Split src/queue.ts. (open, 2026-04-01, `notes/retro/0005-task.md:24`)" in digest
    assert "Promise\\<void>" in digest
    assert "milk" not in digest
    assert shop.build().files["retros/digest.md"].read_text("utf-8") == digest


def test_since_leaves_out_what_is_older(shop):
    digest = shop.retros("digest", "--since", "2026-03-20").stdout
    assert "mock" not in digest.lower()
    assert "Split src/queue.ts" in digest


@pytest.mark.parametrize(
    ("about", "cited"),
    [
        ("src/queue.ts", [1]),
        ("packages/shop/src/cart.ts", [2]),
        ("src/", [3, 2, 1]),
        ("typing mocks", [3, 2, 1]),
        ("ue.ts", []),
        ("#2", [2, 2]),
    ],
)
def test_about_finds_what_bit_us_by_path_or_by_words(shop, about, cited):
    assert cited_by(shop, about) == cited


@pytest.mark.parametrize(
    ("about", "cited"), [("packages/api", [2, 1]), ("packages/api/src/index.ts", [1]), ("packages/web/src/a.ts", [])]
)
def test_about_keeps_to_the_package_that_a_path_is_in(repo, about, cited):
    files = {
        "packages/api/docs/retro/0001-a.md": retro(1, friction=["`other` — `src/index.ts` grew."]),
        "packages/api/docs/retro/0002-a.md": retro(2, friction=["`other` — `web/src/index.ts` was stale."]),
        "packages/web/docs/retro/0003-a.md": retro(3, friction=["`other` — nobody owns `src/index.ts`."]),
    }
    assert cited_by(repo.write(files), about) == cited


def test_limit_bounds_each_section_and_says_so(shop):
    assert "## Open actions (1 of 2)\n\n- Split" in shop.retros("digest", "--limit", "1").stdout


def test_a_date_that_cannot_be_read_is_wrong_usage(shop):
    assert "--since" in shop.retros("digest", "--since", "03/04/2026", status=2).stderr
