"""What a roadmap's section is, by its heading and its form: a step, a list of steps, or talk about them."""

from collections import Counter

from mkdocs_retros.parse.formats.roadmap.marks import field_role, heading_phrase
from mkdocs_retros.parse.formats.roadmap.names import Name, counted_name, name_of
from mkdocs_retros.parse.markdown.blocks import Section, list_items
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.vocabulary import has, means, normal, tables

WORDS = tables()
MOST_WORDS_IN_A_LABEL = 4


def heading_names(top: Section) -> dict[Section, Name]:
    """The headings that name a step or a phase. An unknown word, as in "Wave 1", must have several numbers."""
    sections = [section for section in top.walk() if section is not top]
    names = {section: name for section in sections if (name := name_of(section.title))}
    steps = {section for section, name in names.items() if not name.is_phase}
    others = (section for section in sections if section not in names and steps.isdisjoint(section.ancestors()))
    counted = {section: name for section in others if (name := counted_name(section.title))}
    series = Counter(word for word, _ in {name.key for name in counted.values()})
    names |= {section: name for section, name in counted.items() if series[name.key[0]] > 1}
    # A bold line that repeats a real heading's "Phase 2" only speaks of it.
    real = {name.key for section, name in names.items() if not section.is_stand_in}
    return {section: name for section, name in names.items() if not (section.is_stand_in and name.key in real)}


def term_name(title: str) -> str | None:
    """Which of the terms of the work a heading stands over: "Acceptance", "Constraints" or "Non-goals"."""
    padded = f" {normal(title)} "
    terms = WORDS["roadmap_terms"].items()
    return next((name for name, phrases in terms if any(f" {phrase} " in padded for phrase in phrases)), None)


def is_discussion(section: Section) -> bool:
    """Whether a section holds comments or updates."""
    return normal(section.title) in WORDS["step_comments"]["headings"]


def heads_steps(section: Section) -> bool:
    """True of "Steps" and "Dependency-ordered PR plan", and not of "Next steps"."""
    return _is_a_label(section, "steps_heading") and not normal(section.title).startswith("next")


def holds_no_work(section: Section) -> bool:
    """Whether not even a checkbox in a section is a step, as under "Known risks" or "Acceptance criteria"."""
    return _is_a_label(section, "no_work") or is_discussion(section) or bool(term_name(section.title))


def is_commentary(section: Section) -> bool:
    """Whether a section talks about the work, so that its bullets are no steps: "Notes", "How to contribute"."""
    title = section.title.partition("(")[0]
    is_a_question = section.title.endswith(("?", "？")) and not heading_phrase(section)
    return is_a_question or holds_no_work(section) or means(title, "commentary") or has(title, "commentary", "has")


def describes_one_thing(section: Section) -> bool:
    """Whether a heading is numbered or has prose or fields below it, and so is no group of the lists in it."""
    if section.is_stand_in or any(not child.is_stand_in and lists_things(child) for child in section.children[:1]):
        return False
    opens_with_things = section.blocks and (
        section.blocks[0].kind == "table" or (section.opens_with_list and lists_things(section))
    )
    has_prose = section.blocks or any(field_role(child.title) for child in section.children)
    return section.title[:1].isdigit() or bool(has_prose and not opens_with_things)


def lists_things(section: Section) -> bool:
    """Whether a section has a list, and not one of fields such as "Risk:" and "Status:"."""
    items = list_items(section.blocks)
    return bool(items) and not any(is_a_field(item.text) for item in items)


def is_a_field(text: str) -> bool:
    """True of "Status: done" and "Depends on: Step 1"."""
    named = leading_field(text)
    return bool(named and field_role(named.name))


def _is_a_label(section: Section, endings: str) -> bool:
    words = normal(section.title.partition("(")[0])
    is_short = section.level > 1 and len(words.split()) <= MOST_WORDS_IN_A_LABEL
    return is_short and f" {words}".endswith(tuple(f" {ending}" for ending in WORDS[endings]["is"]))
