"""Whatever a file holds, its reader yields items or reasons. No test is timed: benchmarks/odd_files.py is."""

import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.odd_files import PIECES, SAMPLES
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Item, Skipped
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.reader import FileReader

OWN_BUGS = (
    "NoneType",
    "out of range",
    "has no attribute",
    "not subscriptable",
    "unpack (",
    "empty sequence",
    "unhashable",
)
SEEDED = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def check(kind, data):
    _, found = FileReader(Options(format=kind)).read(File.of("file.md", data))
    found = list(found)
    reasons = [each.reason for each in found if isinstance(each, Skipped)]
    texts = [each.text for each in found if isinstance(each, Item)]
    assert reasons or texts
    assert all(text.strip() for text in texts)
    assert all(0 < len(reason) < 1000 for reason in reasons)
    assert not [reason for reason in reasons if any(bug in reason for bug in OWN_BUGS)]
    return texts


@st.composite
def damaged(draw, sample):
    """The sample, with a few stretches replaced by other bytes or by pieces of syntax."""
    data = sample.encode()
    for _ in range(draw(st.integers(1, 4))):
        start, length = draw(st.integers(0, len(data))), draw(st.integers(0, 12))
        data = (
            data[:start]
            + draw(st.binary(max_size=4) | st.sampled_from(PIECES).map(str.encode))
            + data[start + length :]
        )
    return data


@pytest.mark.parametrize("kind", SAMPLES)
def test_each_sample_is_read(kind):
    assert check(kind, SAMPLES[kind].encode())


@pytest.mark.parametrize("kind", SAMPLES)
@SEEDED
@given(data=st.data())
def test_any_bytes_give_records_or_a_clear_reason(kind, data):
    check(kind, data.draw(st.binary(max_size=200) | st.text(max_size=200).map(str.encode) | damaged(SAMPLES[kind])))


@pytest.mark.parametrize("kind", SAMPLES)
@settings(SEEDED, max_examples=6)
@given(data=st.data())
def test_a_piece_that_is_repeated_many_times_takes_bounded_memory(kind, data):
    sample, piece = SAMPLES[kind], data.draw(st.sampled_from(PIECES))
    check(kind, sample.encode())  # so that its libraries are loaded
    at = data.draw(st.integers(0, len(sample)))
    tracemalloc.start()
    try:
        check(kind, (sample[:at] + piece * 5000 + sample[at:]).encode())
        assert tracemalloc.get_traced_memory()[1] < 60_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.json", lambda: "[" * 10**6, "nested"),
        ("a.json", lambda: f'[{{"a\\"": "{"x" * 63_000}", "b": {"1" * 5000}}}]', "thousands of digits"),
        ("a.csv", lambda: "a,b\n" + 'x","y\n' * 50_000, "quotes"),
        ("a.eml", lambda: "From: Bo\nContent-Type: text/plain" + ";" * 50_000, "over the limit"),
    ],
)
def test_what_would_stall_or_crash_a_library_is_refused(bring, name, make, cause):
    assert cause in bring(name, make()).reasons


def test_a_text_may_have_any_number_of_digits(bring):
    assert bring("a.json", [{"text": '"' + "1" * 90_000}]).texts == ['"' + "1" * 90_000]
