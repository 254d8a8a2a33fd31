from datetime import datetime, timedelta
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parse.reading import assert_sound, codes, document

PATH = "incidents/disk.md"
HEAD = "---\nkind: postmortem\n---\n# Disk full, 2026-03-02\n\n"
SHAPES = {
    "table": lambda rows: "| Time | Event |\n| - | - |\n" + "".join(f"| {a} | {b} |\n" for a, b in rows),
    "list": lambda rows: "".join(f"- **{a}** — {b}\n" for a, b in rows),
    "headings": lambda rows: "".join(f"### {a}\n\n{b}\n\n" for a, b in rows),
    "paragraphs": lambda rows: "".join(f"{a}\n{b}\n\n" for a, b in rows),
    "lines": lambda rows: "".join(f"[{a}] {b}\n" for a, b in rows),
    "code": lambda rows: "```\n" + "".join(f"{a}  {b}\n" for a, b in rows) + "```\n",
}


def incident(text):
    return document(HEAD + text, PATH).incident


def timeline(*lines):
    return "## Timeline\n\n" + "".join(f"- {line}\n" for line in lines) + "\n"


def times(*written):
    return [event.at for event in incident(timeline(*(f"{time} | Something" for time in written))).events]


@given(
    st.sampled_from(sorted(SHAPES)),
    st.sampled_from(["%H:%M", "%I:%M %p", "%Y-%m-%d %H:%M", "%b %d, %H:%M", "%d %B %Y at %H:%M", "%H:%M:%S"]),
    st.integers(0, 1439),
    st.lists(st.integers(1, 100), min_size=1, max_size=20),
)
def test_a_timeline_in_any_shape_and_spelling_reads_back(shape, spelling, start, gaps):
    moments = [datetime(2026, 3, 2) + timedelta(minutes=minute) for minute in accumulate([start, *gaps])]
    rows = [(moment.strftime(spelling), f"Step {'x' * number}") for number, moment in enumerate(moments, 1)]
    events = incident("## Timeline\n\n" + SHAPES[shape](rows)).events
    assert [(event.at, event.text) for event in events] == [
        (moment.isoformat(), text) for moment, (_, text) in zip(moments, rows, strict=True)
    ]
    assert [event.gap for event in events] == [None, *gaps]


PIECES = [
    *(
        "\n",
        "\n\n",
        "\n- ",
        "\n  - ",
        "\n## ",
        "\n### ",
        "\n| ",
        " | ",
        "\n| - | - |\n",
        "\n```\n",
        ": ",
        " to ",
        "(",
        ")",
    ),
    *(
        "Timeline",
        "Root cause",
        "Key events",
        "Duration",
        "Start",
        "Resolved",
        "Severity",
        "Time to detect",
        "Incident 2",
    ),
    *(
        "2026-03-02 ",
        "2024-02-29 ",
        "Feb 29 ",
        "03/04/2026 ",
        "12/31 ",
        "23:59",
        "0:00",
        "99:99",
        "14:??",
        " pm",
        " BST",
    ),
    *(" UTC+14", " UTC+99", "+23:59", "999999 weeks", "5 min", "Outage begins", "Service restored", "İ", "٣", "²"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_any_jumble_of_a_postmortems_words_is_read_soundly(pieces):
    text = HEAD + "".join(pieces)
    assert_sound(text.encode(), PATH)
    found = document(text, PATH).incident
    assert min(found.minutes or 0, found.detect_minutes or 0) >= 0
    assert (found.minutes is None) == (found.minutes_source is None)


def test_bare_times_roll_over_midnight_and_the_year():
    assert times("2025-12-31 23:50", "00:10", "Jan 2, 08:00") == [
        "2025-12-31T23:50:00",
        "2026-01-01T00:10:00",
        "2026-01-02T08:00:00",
    ]


def test_a_time_a_little_out_of_order_stays_on_its_day():
    assert times("11:08", "11:07", "11:30")[1] == "2026-03-02T11:07:00"


def test_an_unmarked_twelve_hour_clock_goes_on_into_the_afternoon():
    assert times("11:40", "12:50", "1:10", "3:00")[2:] == ["2026-03-02T13:10:00", "2026-03-02T15:00:00"]


def test_a_day_that_reads_two_ways_is_settled_by_the_incidents_own():
    assert times("02/03/2026 09:00", "03/03/2026 09:00") == ["2026-03-02T09:00:00", "2026-03-03T09:00:00"]


def test_zones_are_kept_and_gaps_cross_them():
    text = "## Timeline\n\nAll times in CET.\n\n- 09:00 Down\n- 08:30 UTC Up\n- 10:00 Done\n"
    assert [(event.at[11:], event.gap) for event in incident(text).events] == [
        ("09:00:00+01:00", None),
        ("08:30:00+00:00", 30),
        ("10:00:00+01:00", 30),
    ]


def test_a_zone_of_several_meanings_is_compared_only_with_itself():
    events = incident(timeline("09:00 IST Down", "09:20 IST Seen", "09:50 UTC Up")).events
    assert [event.gap for event in events] == [None, 20, None]


def test_a_day_above_bare_times_dates_them_and_is_no_event():
    text = "## Timeline\n\n### 3 March\n\n- 09:00 Down\n\n### Thursday, 5 March\n\n- 10:00 Up\n"
    assert [event.at for event in incident(text).events] == ["2026-03-03T09:00:00", "2026-03-05T10:00:00"]


def test_a_day_long_before_does_not_date_the_bare_times_below_it():
    assert times("2026-01-10", "09:00") == ["2026-01-10", "2026-03-02T09:00:00"]


def test_times_counted_from_the_start_are_kept_as_written():
    events = incident(timeline("T0: Down", "T+5m: Up")).events
    assert [(event.clock, event.text) for event in events] == [("T0", "Down"), ("T+5m", "Up")]


def test_the_newest_first_is_turned_round():
    assert times("10:30", "10:00", "09:15") == ["2026-03-02T09:15:00", "2026-03-02T10:00:00", "2026-03-02T10:30:00"]


def test_a_row_with_no_readable_time_is_kept():
    rows = [("2026-03-02 14:??", "Scaled down"), ("Later", "Scaled up"), ("YYYY-MM-DD HH:mm", "What happened")]
    events = incident("## Timeline\n\n" + SHAPES["table"](rows)).events
    assert [(event.at, event.clock) for event in events] == [("2026-03-02", "14:??"), (None, "Later")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- **Time to repair**: 0h 16m\n- **Time to resolve**: 2h\n", (16, "stated")),
        ("| Fact | Value |\n| - | - |\n| Duration (minutes) | 45 |\n", (45, "stated")),
        ("| Severity | Downtime |\n| - | - |\n| Low | 5 min |\n", (5, "stated")),
        ("## Metrics\n\n| Metric | Target | Actual |\n| - | - | - |\n| MTTR | 30 min | 2 h |\n", (120, "stated")),
        ("## Duration\n\nAbout 3 hours.\n", (180, "stated")),
        ("**Duration:** 21:45 to 23:28 UTC (103 minutes)\n", (103, "stated")),
        ("Checkout was down for about 20 minutes.\n", (20, "stated")),
        ("For 13 minutes, downloads failed.\n", (13, "stated")),
        ("**Duration:** 23:45 – 00:15\n", (30, "computed")),
        ("Outage start: 9:15 AM PST\nResolution time: 11:02 AM PST\n", (107, "computed")),
        (timeline("14:54 OUTAGE BEGINS", "16:00 OUTAGE ENDS", "16:30 INCIDENT ENDS"), (66, "computed")),
        ("Start: 23:50\nEnd: 00:20\n", (30, "computed")),
        ("Outage start time (UTC): 09:00\nTime of resolution: 09:40\n", (40, "computed")),
        ("## Issue summary\n\n- Date and time started: 09:00\n- Service restored at: 09:40\n", (40, "computed")),
        ("## Response\n\n- Impact began: 0900 UTC\n- Impact ended: 0940 UTC\n", (40, "computed")),
        ("| Start | End |\n| - | - |\n| 09:00 | 09:40 |\n", (40, "computed")),
        ("The outage began at 09:00 UTC and was resolved at 09:40 UTC.\n", (40, "computed")),
        ("## Impacts\n\n- Search was unavailable from 09:00 until 09:40.\n", (40, "computed")),
        (
            timeline("08:55 Deploy", "09:00 Logins start failing", "09:40 Everything is back to normal"),
            (40, "computed"),
        ),
        ("A bug left search unusable for about 1h50m, and slow for a day.\n", (110, "stated")),
        ("The disruption for editors lasted for five hours.\n", (300, "stated")),
        ("Duration: 8h total; 7h undetected\n", (480, "stated")),
        (timeline("09:00 Deploy", "09:10 Outage begins", "09:40 Service restored", "12:00 Resolved"), (30, "computed")),
    ],
)
def test_a_time_to_recover_is_stated_or_comes_from_a_stated_start_and_end(text, expected):
    found = incident(text)
    assert (found.minutes, found.minutes_source) == expected


@pytest.mark.parametrize(
    "text",
    [
        timeline("09:00 Deploy", "09:40 Service restored"),
        timeline("09:00 Alert fires", "09:40 Incident resolved"),
        timeline("09:00 Outage begins", "09:40 Service restored for some users"),
        timeline("09:00 Outage begins", "09:40 Service restored", "10:30 Outage begins", "11:00 Service restored"),
        "Duration: at least a day\nStart: 09:00\nEnd: 09:40\n",
        timeline("09:00 Search is down", "09:30 Logins start failing", "09:40 Service restored"),
        timeline("09:00 Outage begins", "09:10 Resolution: roll back"),
        "Our study of the outage began at 09:00 and ended at 09:40.\n",
        "The outage began at 09:00 and was partly mitigated at 09:40.\n",
        "Search was degraded for nine days before detection.\n",
        "Start: 09:00 or earlier\nEnd: 09:40\n",
        "Duration: 20 min (API), 3 hours (search)\n",
        "| | Last time | This time |\n| - | - | - |\n| Downtime | 16 h | 30 h |\n",
        "A similar outage lasted 3 hours last year.\n",
        "## The fix\n\nDuration: 5 minutes\n",
        "## Action items\n\n- Time to recover: 10 minutes\n",
    ],
)
def test_no_time_to_recover_is_guessed(text):
    assert incident(text).minutes is None


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("Time to recover: 2 hours\n\n" + timeline("09:00 Outage begins", "09:30 Service restored"), 120),
        ("Start: 09:00\nEnd: 09:30\n\n" + timeline("09:00 Deploy", "10:30 Service restored"), 30),
        ("Duration: 2 hours\n\n## Impact\n\nDuration: 20 minutes\n", None),
        ("Start: 2026-03-02 10:00\nEnd: 2026-03-02 09:00\n", None),
        (timeline("2026-03-02 09:00 Down", "2025-03-02 09:30 Up"), None),
    ],
)
def test_contradictory_times_are_reported_and_never_averaged(text, minutes):
    assert incident(text).minutes == minutes
    assert [code for code, _ in codes(HEAD + text, PATH)] == ["contradictory-times"]


def test_a_length_in_round_hours_contradicts_no_time_near_it():
    assert codes(HEAD + "Duration: ~1hr\nStart: 17:00\nEnd: 18:11\n", PATH) == []


def test_facts_are_read_from_front_matter():
    found = document("---\nkind: incident\nseverity: SEV-2\nduration_minutes: 45\n---\n# Disk\n", PATH).incident
    assert (found.severity, found.minutes) == ("SEV-2", 45)


@pytest.mark.parametrize(
    ("written", "severity"),
    [
        ("SEV-2 (checkout down)", "SEV-2"),
        ("High — all users", "High"),
        ("P2 -- one feature was broken", "P2"),
        ("P1 / P2 / P3", None),
        ("TBD", None),
    ],
)
def test_severity_is_as_written_without_its_remark(written, severity):
    assert incident(f"**Severity:** {written}\n").severity == severity


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ("## Contributing factors\n\n- No alert.\n- No limit.\n", ["No alert.", "No limit."]),
        ("## Root cause\n\nThe disk filled. We saw:\n\n- errors\n- retries\n", ["The disk filled. We saw:"]),
        ("## Root cause\n\nThere were two reasons:\n\n1. No alert.\n2. No limit.\n", ["No alert.", "No limit."]),
        ("**Root cause:** A full disk.\n", ["A full disk."]),
        ("## Causes\n\n### 1. No alert\n\nNone fired.\n\n### 2. No limit\n", ["No alert — None fired.", "No limit"]),
        ("## Root cause analysis\n\n### Five whys\n\n1. Why? Logs.\n\n### Trigger\n\nA deploy.\n", ["A deploy."]),
        ("## Root cause (5 whys)\n\n1. Why? Skew.\n2. Why? No NTP.\n", ["Why? No NTP."]),
        ("## Root cause\n\nTBD\n", []),
    ],
)
def test_causes_are_the_entries_of_their_section_and_not_every_list_in_it(text, causes):
    assert [cause.text for cause in incident(text).causes] == causes


def causes(text):
    return [cause.text for cause in incident(text).causes]


@pytest.mark.parametrize("heading", ["Blameless root cause", "Root-cause hierarchy", "Compounding causes"])
def test_a_short_heading_that_turns_on_causes_names_them(heading):
    assert causes(f"## {heading}\n\n- No alert\n- A small disk\n") == ["No alert", "A small disk"]


@pytest.mark.parametrize("heading", ["Fixing the root cause", "Ruled out causes", "Root cause investigation"])
def test_a_heading_about_the_search_or_the_cure_names_no_causes(heading):
    assert causes(f"## {heading}\n\n- A new disk\n") == []


def test_the_question_that_a_template_leaves_in_italics_is_no_cause():
    assert causes("## Root cause\n\n*Say why it broke*\n\nThe disk was small.\n") == ["The disk was small."]
    assert causes("## Root cause\n\n*Say why it broke*\n") == []


def test_a_count_announces_a_list_of_causes_unless_it_counts_steps():
    assert causes("## Root cause\n\nTwo things filled it:\n\n1. Logs\n2. Dumps\n") == ["Logs", "Dumps"]
    assert len(causes("## Root cause\n\nTwo steps filled it:\n\n1. Logs\n2. Dumps\n")) == 1


def test_with_no_heading_for_causes_a_sentence_that_names_one_gives_it():
    said = "The outage was caused by a log that never rotated."
    assert causes(f"- **Resolution**:\n  - We looked. {said} We fixed it.\n") == [said]
    assert [friction.text for friction in document(HEAD + said, PATH).frictions] == [said]
    assert causes("We thought the outage was caused by DNS.\n") == []
    assert causes(f"{said}\n\n## Causes\n\n- No alert\n") == ["No alert"]


def test_the_date_of_a_durations_end_does_not_date_the_incident():
    text = "# Outage\n\nDate: 2026-03-02\n\nDuration: 4h (alert 20:20 UTC → recovery 00:20 UTC 2026-03-03)\n\n"
    assert document(text + timeline("20:20 Alert", "00:20 Restart"), PATH).date == "2026-03-02"


def test_a_duration_may_be_a_sentence():
    assert incident("Duration: Builds were unavailable for roughly 2.5 hours, mostly at night\n").minutes == 150
    assert incident("Duration: Unclear, as the job runs after 2 hours\n").minutes is None


@pytest.mark.parametrize("part", ["Time to fix: 3 minutes", "Recovery time: 3 minutes after the restart"])
def test_the_time_that_the_remedy_took_is_not_the_incidents(part):
    assert incident(f"Duration: 40 minutes\n\n## Metrics\n\n- {part}\n").minutes == 40


def test_a_range_of_days_beside_a_length_dates_the_incident_by_its_first():
    text = "# Outage\n\nDate: 2026-03-12\n\nDuration: 10 days (March 2 - March 12, 2026)\n\n"
    assert document(text + timeline("March 2, 2026: Reported", "March 12, 2026: Fixed"), PATH).date == "2026-03-02"


def test_a_part_of_the_impact_gives_the_severity_but_no_length():
    found = incident("## Impact\n\n### On search\n\n- Severity: High\n- Duration: 5 minutes\n")
    assert (found.severity, found.minutes) == ("High", None)


def test_primary_issues_are_causes_and_false_leads_are_not():
    parts = {"Primary issues": "A small disk", "Contributing factors": "No alert", "Causes ruled out": "DNS"}
    text = "".join(f"### {title}\n\n- {item}\n\n" for title, item in parts.items())
    assert causes(f"## Root cause\n\n{text}") == ["A small disk", "No alert"]


def test_a_bold_cause_is_one_whatever_its_details():
    text = "## Causes\n\n**Logs were never rotated**\n\n- Since May\n- On all hosts\n\n**Process**\n\n- No review\n"
    assert causes(text) == ["Logs were never rotated — Since May On all hosts", "No review"]


def test_a_bold_label_announces_a_list_of_causes():
    assert causes("## Root cause\n\n**Our gap (no blame):**\n1. No gate\n2. No test\n") == ["No gate", "No test"]


@pytest.mark.parametrize(
    ("value", "level"),
    [("High for billing, low for search", None), ("Very high, all users", "Very high"), ("High, low traffic", "High")],
)
def test_levels_for_several_things_are_no_severity(value, level):
    assert incident(f"**Severity:** {value}\n").severity == level


def test_a_required_action_is_an_action():
    found = document(f"{HEAD}## Required action (needs approval)\n\n- Enlarge the disk.\n", PATH)
    assert [action.text for action in found.actions] == ["Enlarge the disk."]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (
            "## Root cause\nThe disk filled.\n\nContributing factors:\n- No alert\n\nThe logs confirmed:\n- 100%",
            ["The disk filled.", "No alert"],
        ),
        ("## Root cause (two steps)\nIt was slow.\n\n1. A\n2. B", ["It was slow."]),
        (
            "## In short: nine tries, two root causes\n| Try | Root cause |\n|-|-|\n| 1 | Disk |\n| 9 | DNS |",
            ["Disk", "DNS"],
        ),
    ],
)
def test_causes_are_told_from_their_proof_and_from_the_steps_of_one(text, right):
    assert [cause.text for cause in incident(text).causes] == right


def test_a_range_of_dates_begins_the_incident_though_its_timeline_starts_earlier():
    text = "# Postmortem\nDate range: 2026-03-03 to 2026-03-04\n\n"
    text += timeline("2026-03-02 20:00 Set up", "2026-03-03 09:00 Broke", "2026-03-04 09:00 Mended")
    assert document(text, PATH).incident.started_at == "2026-03-03"


def test_a_cause_among_the_fields_of_one_paragraph_is_read_alone():
    text = "**Impact:** No bookings  \n**Root cause:** The `log` disk\nwas full  \n**Fix:** Rotation\n"
    read = document(HEAD + text, PATH)
    assert [(cause.line, cause.text) for cause in read.incident.causes] == [(7, "The log disk was full")]
    assert [("<code>log</code>" in item.html, "Rotation" in item.html) for item in read.frictions] == [(True, False)]
    assert [cause.text for cause in incident(f"{text}\n## Causes\n\n- No alert\n").causes] == ["No alert"]


@pytest.mark.parametrize(
    ("opening", "minutes"),
    [
        ("Between 09:15 and 09:40 UTC, search was down.", 25),
        ("From March 2, 11:00 PM to March 4, 1:00 AM the queue was degraded.", 1560),
        ("Search was unavailable from 23:50 until 00:20.", 30),
        ("From 09:15 to 09:40 we read the logs of the outage.", None),
        ("Search was down from 09:15 to 09:40, and from 11:00 to 11:30.", None),
        ("Search was down from 09:15 to 09:40 and 11:00 to 11:30.", None),
        ("Search was down for parts of 5 minutes between 09:15 and 12:40.", None),
        ("Search was down at some point between 09:15 and 12:40.", None),
        ("Search was down from March 2 to March 4.", None),
    ],
)
def test_the_one_window_in_which_the_opening_says_that_it_was_down_is_its_length(opening, minutes):
    assert incident(opening).minutes == minutes


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_plain_lines_with_times_are_a_timeline_under_any_heading(gap):
    lines = ["3 March 2026", "9:00 AM - Down", "9:10 AM - Seen", "9:40 AM - Up"]
    events = incident("## The morning\n\n" + gap.join(lines)).events
    assert [event.at for event in events] == ["2026-03-03T09:00:00", "2026-03-03T09:10:00", "2026-03-03T09:40:00"]


def test_a_story_that_mentions_times_is_no_timeline():
    assert incident("## Background\n\n" + "".join(f"At {hour}:00, a job ran.\n\n" for hour in (9, 10, 11))).events == ()


def test_a_year_before_a_colon_is_no_time_of_day():
    assert [event.at for event in incident(timeline("March 3, 2026: Down")).events] == ["2026-03-03"]


@pytest.mark.parametrize(
    ("heading", "parts", "right"),
    [
        ("Root cause", ["Background", "The full disk", "Why it matters"], ["The full disk"]),
        ("Root cause", ["How did it stop?", "How did it fill?"], ["How did it fill?"]),
        ("Root cause", ["1. No alert", "2. No limit"], ["No alert", "No limit"]),
        ("Root causes", ["No alert", "No limit"], ["No alert", "No limit"]),
    ],
)
def test_sub_headings_that_explain_one_cause_are_not_each_a_cause(heading, parts, right):
    text = f"## {heading}\n\n" + "".join(f"### {part}\n\nProse.\n\n" for part in parts)
    assert causes(text) == [f"{title} — Prose." for title in right]
