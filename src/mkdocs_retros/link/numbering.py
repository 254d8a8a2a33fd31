"""Whether packages once numbered their issues apart, so that a small number means a different issue in each."""

import math
from collections import defaultdict
from collections.abc import Iterable

from mkdocs_retros.model.issue import Issue

# Fewer shared numbers than this share are slips, such as two titles for one issue.
LEAST_SHARED = 0.05
# So many numbers in a row that no two packages share show that one tracker has taken over.
CLEAR_RUN = 10


def highest_reused(issues: Iterable[Issue]) -> float:
    """The highest number of the own tracker that packages may have used for different issues; 0 if they never did."""
    packages = defaultdict(set)
    for issue in issues:
        if issue.tracker is None and issue.number and issue.number.isdecimal():
            packages[int(issue.number)].add(issue.package)
    highest, shared, above = 0, 0, 0
    for seen, number in enumerate(sorted(packages), 1):
        is_shared = len(packages[number] - {None}) > 1
        shared += is_shared
        above += 1
        if is_shared and shared >= LEAST_SHARED * seen:
            highest, above = number, 0
    return math.inf if highest and above < CLEAR_RUN else highest


def has_plain_number(issue: Issue, reused: float) -> bool:
    """Whether its number or key means it anywhere in the repository. `reused` is from `highest_reused`."""
    number = issue.number or ""
    return issue.tracker is None and (not number.isdecimal() or int(number) > reused)
