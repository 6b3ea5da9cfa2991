from datetime import UTC, datetime

import pytest

from wakeful.cognition.language.dates import read_spans

WEDNESDAY = datetime(2026, 3, 18, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("on 8 May, 2023", "2023-05-08/2023-05-09"),
        ("on Sept 3rd 2025", "2025-09-03/2025-09-04"),
        ("2025-12-31", "2025-12-31/2026-01-01"),
        ("in December 2025", "2025-12-01/2026-01-01"),
        ("in May", "2025-05-01/2025-06-01 2026-05-01/2026-06-01"),
        ("in mid-January 2026", "2026-01-11/2026-01-21"),
        ("in June last year", "2025-06-01/2025-07-01"),
        ("last June", "2025-06-01/2025-07-01"),
        ("during 2024", "2024-01-01/2025-01-01"),
        ("between 1 May 2025 and 3 June 2025", "2025-05-01/2025-06-04"),
        ("yesterday", "2026-03-17/2026-03-18"),
        ("last Friday", "2026-03-13/2026-03-14"),
        ("What did I eat on Friday?", "2026-03-13/2026-03-14"),
        ("What is on Friday, and what did I do on Fridays?", ""),
        ("last week", "2026-03-09/2026-03-16"),
        ("last weekend", "2026-03-14/2026-03-16"),
        ("last month", "2026-02-01/2026-03-01"),
        ("three days ago", "2026-03-15/2026-03-16"),
        ("a year ago", "2025-01-01/2026-01-01"),
        ("in the past 2 weeks", "2026-03-04/2026-03-19"),
        ("2025年8月29日", "2025-08-29/2025-08-30"),
        ("去年十二月底", "2025-12-21/2026-01-01"),
        ("上个月", "2026-02-01/2026-03-01"),
        ("May I march on? April's dog, room 2024", ""),
        ("on 30 February 2025", ""),
    ],
)
def test_a_query_names_its_spans(text, spans):
    found = read_spans(text, WEDNESDAY, range(2025, 2027))
    assert " ".join(f"{span.start:%Y-%m-%d}/{span.end:%Y-%m-%d}" for span in found) == spans


@pytest.mark.parametrize(
    ("text", "month", "starts"),
    [
        ("last summer", 3, "2025-06"),
        ("last summer", 7, "2025-06"),
        ("last summer", 10, "2026-06 2025-06"),
        ("this summer", 10, "2026-06"),
        ("last winter", 1, "2024-12"),
        ("last winter", 10, "2025-12"),
        ("this winter", 1, "2025-12"),
        ("this winter", 12, "2026-12"),
    ],
)
def test_a_season_is_counted_from_today(text, month, starts):
    found = read_spans(text, WEDNESDAY.replace(month=month), range(2025, 2027))
    assert " ".join(f"{span.start:%Y-%m}" for span in found) == starts
