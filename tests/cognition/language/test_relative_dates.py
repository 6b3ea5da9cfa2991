from datetime import UTC, datetime

import pytest

from wakeful.cognition.language.relative_dates import with_dates

FRIDAY = datetime(2026, 1, 9, 19, 55, tzinfo=UTC)


@pytest.mark.parametrize(
    ("phrase", "meaning"),
    [
        ("Yesterday", "8 January 2026"),
        ("last night", "8 January 2026"),
        ("the day before yesterday", "7 January 2026"),
        ("tonight", "9 January 2026"),
        ("the day after tomorrow", "11 January 2026"),
        ("last Friday", "2 January 2026"),
        ("this past Tuesday", "6 January 2026"),
        ("last weekend", "3 to 4 January 2026"),
        ("last week", "29 December 2025 to 4 January 2026"),
        ("next week", "12 to 18 January 2026"),
        ("six weeks ago", "24 to 30 November 2025"),
        ("ten weeks ago", "27 October to 2 November 2025"),
        ("last month", "December 2025"),
        ("A month ago", "December 2025"),
        ("next year", "2027"),
        ("twenty five years ago", "2001"),
        ("3 days ago", "6 January 2026"),
    ],
)
def test_a_phrase_gets_the_date_that_it_meant(phrase, meaning):
    assert with_dates(f"The move: {phrase}.", FRIDAY) == f"The move: {phrase} ({meaning})."


@pytest.mark.parametrize(
    "text",
    [
        "It feels like just yesterday.",
        "It was my last year at school.",
        "I ran twice in the last week.",
        "We go in last week of May.",
        "It opens a week from tomorrow.",
        "That was two weeks ago today.",
        "We met half a year ago, or 2.5 years ago, or 2-3 weeks ago, or two or three days ago.",
        "They died out 4000 years ago.",
        "See you this weekend, next weekend or next Friday.",
        'Her card of 1990 says "see you tomorrow".',
        "> See you tomorrow",
        "Run `date -d yesterday` and save it as today.txt, or see example.org/today",
        "```\nx = today\n```",
        "Read today's paper.",
        "Laſt nıght, thıs week, Frıday",
    ],
)
def test_what_is_unclear_or_no_date_is_left_alone(text):
    assert with_dates(text, FRIDAY) == text


def test_a_phrase_is_explained_once():
    assert with_dates("Tomorrow, and tomorrow", FRIDAY) == "Tomorrow (10 January 2026), and tomorrow"
