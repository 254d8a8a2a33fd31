import pytest
from parse.reading import parsed


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("RETROSPECTIVE.md", "# R\n## Wins\n- A\n", "retro"),
        ("retros/README.md", "# Retros\nOne for each sprint.", None),
        ("retros/template.md", "# R\n## Wins\n- A\n", None),
        ("retros/a.md", "# R\n## Wins\n-\n", None),
        ("retros/2026-03-02.md", "# R\n## Wins\n<!-- one each -->\n", "retro"),
        ("retros/a.md", "---\nissue: 3\n---\n# R\n## Wins\n", "retro"),
        (".agent/commands/retro.md", "# R\n## Wins\n- A\n", None),
        ("retro.md", "You are a coach.\n# R\n## Wins\n- A\n", None),
        ("retro-fonts.md", "# Fonts\nSome we like.", None),
        ("retros/a.md", "", None),
        ("retros/a.md", "---\nkind: plan\n---\n# R\n## Wins\n- A\n", "plan"),
        ("retros/a.md", "---\nkind: guide\n---\n# R\n## Wins\n- A\n", None),
        ("ROADMAP.md", "# What is next\n- [ ] A\n", "roadmap"),
        ("plans/ROADMAP.md", "# Roadmap\n- [ ] A\n", "roadmap"),
        ("architecture.md", "# A\n## Roadmap\n### Step 1: B\n", "roadmap"),
        ("architecture.md", "# A\n## Flow\n### Step 1: B\n", None),
    ],
)
def test_the_content_must_agree_with_the_name(path, text, kind):
    read = parsed(text, path).document
    assert (read and read.kind) == kind
