import docx
import pytest

from support.exports import pdf, zipped

PAGE = """<html><head><meta charset="iso-8859-1"><title>Firing</title><script>track()</script>
<meta property="article:published_time" content="2024-03-01"></head><body><p>The café kiln is hot.</p></body></html>"""


def test_a_pdf_is_untrusted_and_names_its_pages_without_text(bring):
    brought = bring("manual.pdf", pdf("Load the kiln", "", "Let it cool"), me="Bo Lind")
    assert brought.said == [("Bo Lind", "Load the kiln\n\nLet it cool", "untrusted")]
    assert (brought.times, list(brought.skips)) == (["2024-03-01 12:00"], ["page 2"])
    assert bring("copy.pdf", pdf("Load the kiln", "Let it cool")).report.already_there == 1


def test_a_word_document_keeps_its_tables_in_place(bring):
    document = docx.Document()
    document.add_paragraph("Prices")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Clay", "12"], strict=True):
        cell.text = text
    document.add_paragraph("Pay in May")
    document.save("prices.docx")
    (record,) = bring("prices.docx", trust="user").records
    assert (record.text, record.trust) == ("Prices\nClay | 12\nPay in May", "user")


def test_a_web_page_is_read_in_its_own_charset_without_its_scripts(bring):
    brought = bring("page.html", PAGE.encode("latin-1"))
    assert brought.said == [(None, "Firing\n\nThe café kiln is hot.", "untrusted")]
    assert brought.times == ["2024-03-01 00:00"]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("scan.pdf", lambda: pdf(""), "scan"),
        ("locked.pdf", lambda: pdf("Hot", password="figs"), "password"),
        ("cut.pdf", lambda: pdf("Hot")[:200], "damaged"),
        ("old.docx", lambda: b"\xd0\xcf\x11\xe0", "not a Word document"),
        ("huge.docx", lambda: zipped({"word/document.xml": bytes(101_000_000)}), "over the limit"),
        ("sheet.xlsx", lambda: b"PK", "save it as CSV"),
    ],
)
def test_a_document_that_cannot_be_read_says_why(bring, name, make, cause):
    assert cause in bring(name, make()).skips[name]
