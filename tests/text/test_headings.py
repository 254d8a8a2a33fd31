import pytest
from parse.reading import document

from mkdocs_retros.text.headings import vocabulary

MEANINGS = {
    "win": ["What Went Well?", "3.1 Keep (what helped)", ":tada: Wins & highlights", "K (Keep)", "Glad 😀",
        "What went well in the previous sprint", "What went well (despite the challenges)",
        "What should we keep doing?", "What we did well", "Positives", "よかったこと",
        "What went well since the last retro", "👍🏽", ":+1:"],
    "friction": ["What didn’t go well", "What did not work well", "What didnt go so well", "Sad / Mad",
        "What went wrong, and the root causes", "What could we have done better?", "What needs to be improved",
        "What wasn't so good", "Issues & Blockers", "Not so well", "What didn't", "Was lief nicht gut?", "👎",
        "What needs improving", "Pontos a Melhorar", "잘안 된 점", "Things that were tough", "Problèmes et défis"],
    "action": ["Action Items", "T - Try", "Follow-ups", "Longed for", "What will we do differently?",
        "Actions to improve", "Action items for the next sprint", "Short-term actions",
        "Review actions", "Action items (last updated in May)", "Recommended actions",
        "What should we improve next sprint?", "Planos de Ação"],
    "other": ["Lessons learned", "Where we got lucky", "Root cause", "Friction avoided",
        "Actions taken", "After action review"],
    "review": ["Action items from the last retro", "Previous retro follow-through", "Review of earlier actions",
        "Last time's goals: did they happen?", "Problems from the previous retro", "Acciones del sprint anterior",
        "Action items (carried from E01, status update)", "前回のアクション"],
    None: ["Wins and challenges", "What went well / what went wrong",
        "Deployment", "Start of the outage", "Keep-alive settings", "GitHub Actions", "🚀", "---", "👍 Approvals",
        "Work this sprint", "Best practices", "Getting started"],
}  # fmt: skip


@pytest.mark.parametrize(("role", "heading"), [(role, text) for role, texts in MEANINGS.items() for text in texts])
def test_a_heading_has_its_meaning_however_it_is_dressed(role, heading):
    meaning = vocabulary().meaning(heading)
    assert (meaning and meaning.role) == role


@pytest.mark.parametrize(("heading", "whole"), [("What went well this sprint?", True), ("The launch went well", False)])
def test_only_filler_may_stand_around_a_phrase_that_is_the_whole_heading(heading, whole):
    assert vocabulary().meaning(heading).whole is whole


def test_the_users_headings_extend_and_overrule_the_vocabulary():
    read = document("# R\n## Rain\n- Builds\n## Start\n- Demos\n", headings=(("friction", "Rain"), ("win", "Start")))
    assert (read.frictions[0].text, read.wins[0].text, read.actions) == ("Builds", "Demos", ())
