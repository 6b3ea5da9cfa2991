"""Whatever a file holds, its reader yields items or reasons. No test is timed: benchmarks/odd_files.py is."""

import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.exports import NOON, gpt_conversation, gpt_message, mail, mail_with, mbox, telegram_chat, telegram_message
from wakeful.memory.importers.files import File
from wakeful.memory.importers.items import Item, Skipped
from wakeful.memory.importers.options import Options
from wakeful.memory.importers.reader import FileReader

CLAUDE = {"uuid": "a", "parent_message_uuid": "0", "sender": "human", "content": [{"type": "text", "text": "Hot"}]}
SAMPLES = {
    "csv": 'My runs\nDate,Time,Route,Notes\n13/03/2024,18:30,Canal,"windy,\ncold"\n2024-04-02,,Hill,\n',
    "jsonl": '{"ts": 1710354600, "role": "user", "content": [{"text": "Hot"}]}\n{"km": [1, {"a": 2}]}\n',
    "json": '{"owner": "Bo", "runs": [{"day": "2024-03-13", "km": 8.4}, {"text": "Hot"}]}',
    "whatsapp": "13/03/2024, 6:30 PM - Bo: Hot\nvery\n14/03/2024, 18:31 - Ana: \u200e<attached: 1.jpg>\n",
    "notes": "---\ndate: 2024-03-01\ntags: [a, b]\nauthor: Bo\n---\nHot %%x%% `y`\n18:30 Bo: very hot\n",
    "mail": mbox(
        mail("Hot\n\nOn 1 Mar, Bo wrote:\n> x", To="=?utf-8?q?Z?= <z@a.b>"), mail_with({"a.csv": "a\nb"}).decode()
    ),
    "chatgpt": json.dumps([gpt_conversation(gpt_message("user", "Hot"), gpt_message("assistant", "Very"))]),
    "claude": json.dumps([{"uuid": "c", "created_at": "2024-03-01T12:00:00Z", "chat_messages": [CLAUDE]}]),
    "slack": json.dumps(
        [{"ts": f"{NOON}.1", "user": "U1", "text": "<@U2> <https://a.b|c>", "blocks": [{"text": "d"}]}]
    ),
    "telegram": json.dumps(telegram_chat(telegram_message(1, "Bo", ["a", {"type": "bold", "text": "b"}]))),
    "mem0": json.dumps({"results": [{"id": "1", "memory": "Hot", "user_id": "a", "metadata": {"w": 0.5}}]}),
    "ics": "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Hot\nDTSTART:20240313T093000\nRRULE:FREQ=DAILY\n"
    "END:VEVENT\nEND:VCALENDAR",
    "vcf": "BEGIN:VCARD\nVERSION:3.0\nN:Lind;Bo;;;\nTEL;TYPE=CELL:1\nEND:VCARD\n",
}
PIECES = [
    *" \n\t\"',;:<>[]{}()\\%`-=*#@1a\u200e【\ue200",
    "\n\n",
    "> ",
    "1/",
    "1:",
    "a: ",
    "=?a?q?",
    "%%",
    "```",
    'x","y\n',
    "re:",
]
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
    ("kind", "text", "cause"),
    [("json", "[" * 10**6, "nested"), ("csv", "a,b\n" + 'x","y\n' * 50_000, "quotes")],
    ids=["json", "csv"],
)
def test_what_would_take_quadratic_time_is_refused(bring, kind, text, cause):
    assert cause in bring(f"a.{kind}", text).skips[f"a.{kind}"]
