from support import analysis_of, retro

from mkdocs_retros.insight.lookup.related import Related

LESSON = "`other` — the tide forecast cache served stale forecasts."
ROADMAP = "# Roadmap\n\n## Step 1: Shard the tide forecast cache\n\n## Step 2: Paint the boathouse\n"


def test_work_is_shown_the_lessons_that_are_like_it_and_were_known_before_it(repo):
    repo.write(
        {
            "docs/retro/0001-a.md": retro(1, "Warm the tide forecast cache", "2026-03-01T10:00:01Z", []),
            "docs/retro/0002-a.md": retro(2, "Bookings", "2026-03-02T10:00:01Z", [LESSON, "`other` — lunch ran over."]),
            "docs/retro/0003-a.md": retro(3, "Expire the tide forecast cache", "2026-03-09T10:00:01Z", []),
            "docs/retro/0004-a.md": retro(4, "Paint the boathouse", "2026-03-10T10:00:01Z", []),
            "ROADMAP.md": ROADMAP,
        }
    )
    analysis = analysis_of(repo)
    related, roadmap = Related(analysis), analysis.linked.documents["ROADMAP.md"]
    lesson = ["docs/retro/0002-a.md:20"]
    assert [[item.citation for item in related.before(one)] for one in analysis.linked.corpus.issues] == [
        [],
        [],
        lesson,
        [],
    ]
    assert [[item.citation for item in related.bearing_on(roadmap, step)] for step in roadmap.steps] == [lesson, []]
