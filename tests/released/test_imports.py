"""A repeat of an import that release 0086772 made. `imports.jsonl` is its dump after importing these files."""

from pathlib import Path

import pytest

from support.exports import mail, telegram_chat, telegram_message, write

DUMP = Path(__file__).with_name("data") / "0086772" / "imports.jsonl"
FILES = {
    "runs.csv": "Date,Route,Km,Notes\n2024-03-02,Canal,8.4,windy\n2024-03-02,Hill,5,windy\n2024-03-03,,,rest\n",
    "undated.csv": "Stock\n\nName;Shelf;Comment\nTin;2;low\n",
    "split.csv": "date,time,from,channel,text,id\n13/03/2024,6:30 PM,Bo,studio,Hot,1\n",
    "posted.csv": "posted,from,text\n2024-03-01,Bo,Cold\n",
    "thai.csv": "date,text\n13/03/2567,Fired\n",
    "log.jsonl": '{"ts": 1710354600, "role": "User", "content": [{"type": "text", "text": "Hi"}], "tokens": 1}\n',
    "result.json": telegram_chat(telegram_message(1, "Bo", ["See ", {"type": "bold", "text": "this"}])),
    "chat.txt": "13/03/2567, 18:30 - Bo: Hot\n13/03/2567, 18:31 - Bo: \u200ePOLL:\nWhen?\n",
    "a.eml": mail("Hot", Message_ID="<1@example.org>"),
    "b.eml": mail("No id\n\n> quoted", Subject="=?utf-8?q?Gr=C3=BC=C3=9Fe?=", In_Reply_To="<1@example.org>"),
    "note.md": "---\ndate: 2024-03-01\ncreated: 2024-02-01\n---\nUse less tin",
    "page.html": f"<html><body><article><p>{'The kiln is hot. ' * 30}</p></article>"
    "<div id=comments>Mine too</div></body></html>",
}


@pytest.fixture
def mind(open_mind):
    mind = open_mind(embedder="none")
    mind.db.load(DUMP)
    for name, content in FILES.items():
        write(f"in/{name}", content)
    return mind


def test_a_repeat_doubles_nothing(mind):
    (old,) = mind.imports.list()
    report = mind.imports.add("in")
    assert (report.added, report.already_there, report.id) == (0, old.records, None)


def test_a_repeat_says_how_to_get_the_columns_that_were_not_kept(mind):
    (old,) = mind.imports.list()
    assert f"undo every import that has them ({old.id}), and import again" in str(mind.imports.add("in").warnings)
    mind.imports.undo(old.id)
    assert mind.imports.add("in").added == old.records
    assert "Km: 8.4" in mind.memory.recall("Canal")[0].text


def test_another_tables_row_with_the_same_text_is_no_repeat(mind):
    assert mind.imports.add(write("other.csv", "posted,from,text\n2024-05-01,Bo,Cold")).added == 1


def test_a_row_that_was_erased_stays_so(mind):
    mind.memory.erase(text="windy")
    report = mind.imports.add("in")
    assert (report.added, report.erased_before) == (0, 2)
