import pytest

UNCLOSED = "".join(f"<font>word{number} " for number in range(300))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_deep_json_is_refused_with_the_limit(bring, name):
    assert "nested over 100 deep" in bring(name, '{"a":' * 40_000 + "1" + "}" * 40_000).reasons


def test_a_page_that_is_too_deep_to_be_read_whole_says_so(bring):
    brought = bring("a.html", f"<html><body>{UNCLOSED}</body></html>")
    assert brought.report.added == 1
    assert "nested over 255 deep" in brought.reasons


def test_a_mail_whose_tags_never_close_is_read_to_its_end(bring):
    head = "From: bo@example.org\nSubject: Ferry\nContent-Type: text/html\n\n"
    (record,) = bring("a.eml", f"{head}<style>p {{color: red}}</style>{UNCLOSED}<p>It leaves at noon.").records
    assert record.text.endswith("word299\nIt leaves at noon.")
    assert "color" not in record.text


def test_a_note_with_deep_front_matter_keeps_its_text(bring):
    (record,) = bring("a.md", "---\na:\n" + "- " * 2000 + "x\n---\nThe ferry leaves at noon.").records
    assert record.text.endswith("The ferry leaves at noon.")
