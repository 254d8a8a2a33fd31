import pytest
from support import Repo, analysis_of, retro

from mkdocs_retros.insight.rules.audit import Audit

RULES = """# Rules

- Never assume that the booking queue keeps order; sort by sequence number.
- The kiosk image is flashed by the depot script over a serial cable, never by hand.
"""
QUOTES = '`other` — sorted by arrival. AGENTS.md says "never assume that the booking queue keeps order"'
FLASHED = "`instruction-violation` — flashed the kiosk image by hand over a serial cable; AGENTS.md"
IS_BREACH = {
    f"{QUOTES}.": True,
    f"{QUOTES}, and I did not apply it.": True,
    f"{QUOTES}, which does not generalize to refunds.": False,
    f"{QUOTES}; it doesn't really address refunds.": False,
    f"{QUOTES}, though it doesn't explicitly call this out.": False,
    f"{QUOTES}, so the rule did not obviously apply.": False,
    f"{QUOTES}, with no explicit guidance for refunds.": False,
    f"{QUOTES}, and the two rules conflict.": False,
    f"{FLASHED} forbids flashing the kiosk by hand.": True,
    f"{FLASHED} forbids weekend visits without an escort.": False,
    '`instruction-violation` — flashed the kiosk image by hand over a serial cable; AGENTS.md says "ask first".': False,
}


@pytest.fixture(scope="module")
def breach_lines(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("breaches") / "repo")
    repo.write({"AGENTS.md": RULES}).commit("2026-03-01T10:05:00Z")
    repo.write({"docs/retro/0017-a.md": retro(17, when="2026-03-09T10:00:01Z", friction=list(IS_BREACH))})
    audit = Audit(analysis_of(repo.configure().commit("2026-03-09T10:05:00Z")))
    return {item.entry.line for one in audit.broken for item in one.breaches}


@pytest.mark.parametrize(("line", "text"), list(enumerate(IS_BREACH, 20)))
def test_a_rule_that_fell_short_or_is_not_the_one_retold_was_not_broken(breach_lines, line, text):
    assert (line in breach_lines) is IS_BREACH[text]


def test_of_two_copies_of_a_rule_the_one_in_the_file_that_the_item_hints_at_was_broken(repo):
    rule = "- Flash the kiosk image with the depot script over a serial cable, never by hand.\n"
    files = {"prompts/build-kiosk.md": rule, "prompts/ship-kiosk.md": rule}
    repo.write(files).commit("2026-03-01T10:05:00Z")
    told = "`instruction-violation` — flashed the kiosk image by hand over a serial cable, despite the ship prompt."
    repo.write({"docs/retro/0017-a.md": retro(17, when="2026-03-09T10:00:01Z", friction=[told])})
    audit = Audit(analysis_of(repo.configure({"rules": ["prompts/*.md"]})))
    assert [one.rule.path for one in audit.broken] == ["prompts/ship-kiosk.md"]


@pytest.mark.parametrize("stage", ["Build", "Ship"])
def test_of_two_copies_of_a_quoted_rule_the_one_named_like_a_stage_of_the_retro_was_broken(repo, stage):
    rule = "- Flash the kiosk image with the depot script, never by hand.\n"
    repo.write({"prompts/build-kiosk.md": rule, "prompts/ship-kiosk.md": rule}).commit("2026-03-01T10:05:00Z")
    told = '`instruction-violation` — used a cable, though we say "flash the kiosk image with the depot script".'
    text = retro(17, when="2026-03-09T10:00:01Z", friction=[told]).replace("Final Retrospective", stage)
    audit = Audit(analysis_of(repo.write({"docs/retro/0017-a.md": text}).configure({"rules": ["prompts/*.md"]})))
    assert [one.rule.path for one in audit.broken] == [f"prompts/{stage.lower()}-kiosk.md"]


ADMITTED = {
    "a loose serial cable when I flashed an image at lunch, which the kiosk skill already covers.": True,
    'used the wrong cable for the kiosk image, though AGENTS.md already has "Flashing in the depot".': True,
    "a loose serial cable when I flashed an image at lunch, which the ferry skill already covers.": False,
    "a loose serial cable when I flashed an image at lunch. The kiosk skill was long.": False,
}


def test_an_admission_finds_its_rule_by_the_name_of_its_file_or_by_a_heading_above_it(repo):
    rule = "Before a kiosk image is flashed, press the serial cable home, or else the bootloader halts halfway."
    repo.write({"skills/kiosk/SKILL.md": f"## Flashing in the depot\n\n### Cables\n\n{rule}\n"})
    friction = [f"`other` — {told}" for told in ADMITTED]
    repo.commit("2026-03-01T10:05:00Z")
    repo.write({"docs/retro/0017-a.md": retro(17, when="2026-03-09T10:00:01Z", friction=friction)})
    found = [item.entry.text for one in Audit(analysis_of(repo.configure())).broken for item in one.breaches]
    assert found == [told for told, is_breach in ADMITTED.items() if is_breach]
