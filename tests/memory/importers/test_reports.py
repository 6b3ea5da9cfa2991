import re
import sys

import pytest

from support.exports import mail, pdf, workbook, write, zipped

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
UNCLEAR = "01/02/2024, 18:30 - Bo: Hot"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("photo.png", PNG, "a picture"),
        ("photo.txt", PNG, "a picture"),
        ("letter.txt", r"{\rtf1 Dear Bo}", "word processor's document. Save it as .docx"),
        ("bank.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "Save it as .xlsx or CSV"),
        ("export", zipped({"a.md": "Hot"}), "a ZIP"),
        ("mind.bin", b"SQLite format 3\0", "a database"),
        ("kiln.py", "print(1)", "text (text/x-python)"),
        ("what.xyz9", b"\1\0\2", "binary data"),
        ("settings.json", {"theme": "dark"}, "JSON with no list of rows"),
    ],
)
def test_an_unknown_format_is_refused_with_what_it_seems_to_be_and_what_is_read(bring, name, content, kind):
    ((skip,),) = (file.skipped for file in bring(name, content).report.files)
    assert kind in skip.reason
    assert "Wakeful reads exports of ChatGPT" in skip.reason
    assert skip.faulty


@pytest.mark.parametrize(
    ("name", "make", "kind"),
    [
        ("scan", lambda: pdf("Hot"), "pdf"),
        ("manual.txt", lambda: pdf("Hot"), "pdf"),
        ("runs.csv", lambda: workbook(Runs=[["Route"], ["Canal"]]), "xlsx"),
        ("car.txt", lambda: "BMW is due", "notes"),
        ("1709294400", lambda: "Return-Path: <bo@example.org>\n" + mail("Hot"), "mail"),
    ],
)
def test_a_file_with_no_suffix_or_a_wrong_one_is_known_by_its_content(bring, name, make, kind):
    (file,) = bring(name, make()).report.files
    assert (file.format, file.added) == (kind, 1)


@pytest.mark.parametrize(
    ("name", "library"), [("a.xlsx", "openpyxl"), ("a.pptx", "pptx"), ("a.epub", "markitdown"), ("a.vcf", "vobject")]
)
def test_a_missing_extra_gives_the_command_that_installs_it(bring, monkeypatch, name, library):
    monkeypatch.setitem(sys.modules, library, None)
    assert "pip install '.[files]'" in bring(name, "x").skips[name]


@pytest.mark.parametrize(
    ("wording", "advice"),
    [
        ("python", 'date_order="dmy" or "mdy"'),
        ("cli", "--date-order dmy or mdy"),
        ("http", "date_order=dmy or mdy in the query"),
        ("console", '“Date order” set to "dmy" or "mdy"'),
    ],
)
def test_advice_is_worded_for_the_way_in(bring, wording, advice):
    assert bring("chat.txt", UNCLEAR, wording=wording).skips["chat.txt"].endswith(f"import it with {advice}")


@pytest.mark.parametrize(
    ("name", "content"),
    [("chat.txt", UNCLEAR), ("old.md", "Café".encode("cp1252")), ("notes.org", "Hot"), ("t.csv", "date,Km\n1/2/24,5")],
)
def test_advice_works_when_it_is_followed(bring, name, content):
    option, value = re.search(r'with (\w+)="(.*?)"', bring(name, content).skips[name]).groups()
    assert bring(name, **{option: value}).report.added == 1


def test_failures_come_first_however_many_files_there_are(bring):
    for number in range(40):
        write(f"in/{number}.md", f"Note {number}")
        write(f"in/{number}.png", PNG)
    write("in/y.csv", "date,text\n2024-03-01,Hot\n2024-13-45,Cold")
    write("in/z.pdf", "%PDF-1.7")
    files = bring("in").report.files
    assert [file.path for file in files[:2]] == ["in/z.pdf", "in/y.csv"]
    assert not any(skip.faulty for file in files[2:] for skip in file.skipped)


def test_an_edit_to_a_stored_message_is_not_passed_over_in_silence(bring):
    bring("a.eml", mail("Hot", Message_ID="<1@example.org>"))
    assert "older or shorter text: 1." in bring("a.eml", mail("Cold", Message_ID="<1@example.org>")).warnings
