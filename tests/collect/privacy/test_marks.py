import pytest

from mkdocs_retros.collect.privacy.marks import marked_segment, marks_of

BODY = "\n\n## What went well\n\n- The demo.\n\n## What went wrong\n\n- The disk.\n\n## Actions\n\n- Status: draft\n"
MARKED = [
    "---\nprivate: true\n---",
    "---\ntitle: x\n\n## a comment\ndraft: true\n---",
    "---\ntitle: x\n\n## a comment\n## another\nconfidential: 'Yes' # for now\n---",
    "+++\ninternal = true\n+++",
    "---\npublic: false\n---",
    "---\nvisibility: Internal only\n---",
    "---\ntags: [ops, private]\n---",
    "---\nstatus: draft\n---",
    "---\ntitle: 1:1 with Sam\n---",
    "# Outage\n\n**Classification:** Confidential",
    "# Outage\n\n- **Data classification**: Acme confidential",
    "# Outage\n\nDate: 2026-03-02 · Status: DRAFT (in review)",
    "# Outage\n\n**Date:** 2026-03-02 **Status:** Draft",
    "# Outage\n\n**Status:** 📝 `Draft`",
    "# 障害\n\n| 項目 | 内容 |\n| --- | --- |\n| ステータス | Draft |",
    "# Incidente\n\n**Estado:** Borrador",
    "# Outage\n\n| Field | Value |\n| --- | --- |\n| **Sensitivity** | Restricted |",
    "# Outage\n\n| Date | Owner | Status |\n| --- | --- | --- |\n| Monday | Ines | Draft |",
    "# Outage\n\n### Date\n\nMonday\n\n### Authors\n\nInes\n\n### Status\n\nDraft",
    "# Outage\n\nDistribution: TLP:AMBER",
    "# Outage\n\n> **CONFIDENTIAL** — do not forward",
    "# Outage\n\nINTERNAL USE ONLY",
    "# [DRAFT] Outage",
    "# Outage (Confidential)",
    "# Sam / Ines one-on-one",
    "# 1:1 notes, 2 March",
    "1on1 Sam\n========",
]
UNMARKED = [
    "---\nprivate: false\npublic: true\nvisibility: public\nstatus: final\n---",
    "---\ntags: [private-keys, internal]\nlink:\n  private: true\n---",
    "---\ntitle: Outage\nevents:\n  - title: 1:1 with Sam\n---",
    "# Private keys in draft pull requests",
    "# Retro: a 1:1 mapping of fields",
    "# Sprint 1-1, at 11:15 and 1:15",
    "# Outage\n\n**Classification:** Internal error",
    "# Outage\n\n**Classification:** Not confidential",
    "# Outage\n\n**Status:** Final (was draft)",
    "# Outage\n\nThe pull request is still a\nDraft; nobody read it.",
    "# Outage\n\n```yaml\nvisibility: private\n```",
]


@pytest.mark.parametrize("head", MARKED + UNMARKED)
def test_a_plain_mark_is_obeyed_and_a_word_that_only_looks_like_one_is_not(head):
    assert bool(marks_of(head + BODY).reason(is_retro=True)) == (head in MARKED)


def test_a_plans_status_of_draft_only_means_unapproved(repo):
    head = "---\nstatus: draft\n---\n"
    repo.write({"plans/0012-a.md": f"{head}# Plan: #12\n\n## Goal\n\nRetry.\n", "retros/a.md": f"{head}# Retro{BODY}"})
    assert [document.path for document in repo.load().documents] == ["plans/0012-a.md"]


def test_only_a_whole_folder_or_the_ending_of_a_name_is_a_mark():
    marked = ["_drafts/a.md", "a/.private/b.md", "PrivateRetros/a.md", "1-on-1s/a.md", "a.draft.md", "a (Private).md"]
    plain = ["private-keys/a.md", "internal/a.md", "draft-pull-requests.md", "overdraft.md", "saving-drafts.md", "-.md"]
    assert list(filter(marked_segment, marked + plain)) == marked
