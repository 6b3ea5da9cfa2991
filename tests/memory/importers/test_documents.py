import os
import re
from zipfile import ZipFile

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from support.exports import NOON, epub, pdf, write, zipped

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
        ("sheet.xlsx", lambda: b"PK", "not an Excel workbook"),
    ],
)
def test_a_document_that_cannot_be_read_says_why(bring, name, make, cause):
    assert cause in bring(name, make()).skips[name]


def test_a_word_document_is_read_as_word_shows_it(bring):
    document = docx.Document()
    document.add_table(1, 2).cell(0, 0).merge(document.tables[0].cell(0, 1)).text = "Merged"
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent>"
    field = f"""<w:sdt {nsdecls("w")} xmlns:mc="urn:mc"><w:sdtContent><w:p><w:r><w:t>Pay</w:t><w:tab/></w:r>
        <w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins><w:r><w:t>12</w:t></w:r></w:ins>
        <w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r></w:p></w:sdtContent></w:sdt>"""
    document.element.body.insert(1, parse_xml(field))
    document.sections[0].footer.paragraphs[0].text = "Draft"
    document.save("offer.docx")
    assert bring("offer.docx").texts == ["Merged\nPay\t12\nBoxed\n\nDraft"]


def test_a_word_document_without_properties_takes_its_files_time(bring):
    document = docx.Document()
    document.add_paragraph("Prices")
    document.save("whole.docx")
    with ZipFile("whole.docx") as whole:
        parts = {name: whole.read(name) for name in whole.namelist() if name != "docProps/core.xml"}
    parts["_rels/.rels"] = re.sub(rb"<Relationship [^>]*core\.xml[^>]*>", b"", parts["_rels/.rels"])
    os.utime(write("bare.docx", zipped(parts)), (NOON, NOON))
    assert bring("bare.docx").times == ["2024-03-01 12:00"]


def test_a_filled_in_form_keeps_its_values_and_comments(bring):
    def form(name):
        fields = [{"T": "f1", "TU": "Name", "V": name}, {"T": "Member", "V": "/Yes"}, {"T": "Guest", "V": "/Off"}]
        comment = {"Subtype": "/Text", "Contents": "Pay by May"}
        return pdf("Application", annotations=[*({"Subtype": "/Widget"} | field for field in fields), comment])

    assert bring("form.pdf", form("Bo Lind")).texts == [
        "Application",
        "Written into form.pdf:\nName: Bo Lind\nMember: Yes\nComment on page 1: Pay by May",
    ]
    assert "Name: Ana Ruiz" in bring("other.pdf", form("Ana Ruiz")).texts[-1]


def test_a_word_documents_comments_are_kept_and_its_pictures_named(bring):
    document = docx.Document()
    document.add_comment(document.add_paragraph("Prices").runs, "Too high", author="Bo")
    Image.new("RGB", (1, 1)).save("dot.png")
    document.add_picture("dot.png")
    document.save("offer.docx")
    brought = bring("offer.docx")
    assert brought.texts == ["Prices", "Comments on offer.docx:\nBo: Too high"]
    assert "pictures" in brought.skips["offer.docx"]


def test_a_page_keeps_what_stands_outside_its_article_and_names_its_menus(bring):
    article = "<p>" + "The kiln is fired on Tuesdays, and cools for two days before it is opened. " * 8 + "</p>"
    page = f"""<html><body><nav>Home Shop</nav><article>{article}</article>
        <div class="comments"><p>Bo: mine cracked</p></div></body></html>"""
    brought = bring("page.html", page)
    assert "mine cracked" in brought.texts[0]
    assert "Shop" not in brought.texts[0]
    assert "menus" in brought.skips['"Home Shop"']


def test_a_presentation_keeps_groups_tables_charts_and_notes(bring):
    deck, box = pptx.Presentation(), (0, 0, 100, 100)
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Firing"
    slide.shapes.add_group_shape().shapes.add_textbox(*box).text = "Slow\vand even"
    for cell, text in zip(slide.shapes.add_table(1, 2, *box).table.rows[0].cells, ["Clay", "12"], strict=True):
        cell.text = text
    numbers = CategoryChartData()
    numbers.categories = ["May", "June"]
    numbers.add_series("Pots", [3, 4.5])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, *box, numbers)
    slide.notes_slide.notes_text_frame.text = "Mention gloves"
    deck.slides.add_slide(deck.slide_layouts[6])
    deck.save("talk.pptx")
    brought = bring("talk.pptx")
    assert brought.texts == [
        "Slide 1\nFiring\nSlow\nand even\nClay | 12\nChart:\nPots: May 3, June 4.5\nNotes: Mention gloves"
    ]
    assert (brought.records[0].trust, brought.skips) == ("untrusted", {"slide 2": "it has no text"})


def test_a_book_is_read_in_the_order_of_its_chapters(bring):
    (record,) = bring("clay.epub", epub("Dig the clay", "Fire the café’s pot")).records
    assert re.search(r"(?s)Clay.*Bo Lind.*Dig the clay.*Fire the café’s pot", record.text)
    assert record.trust == "untrusted"


@pytest.mark.parametrize(("locked", "added"), [("book/part%209.xhtml", 0), ("book/font.otf", 1)])
def test_a_book_whose_chapters_are_encrypted_is_refused(bring, locked, added):
    encryption = {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{locked}"/></encryption>'}
    brought = bring("clay.epub", epub("Dig the clay", **encryption))
    assert (brought.report.added, "DRM" in brought.reasons) == (added, not added)


def test_raised_and_struck_text_in_word_keeps_its_meaning(bring):
    document = docx.Document()
    runs = [
        document.add_paragraph().add_run("10"),
        *map(document.paragraphs[0].add_run, ["3", " on the 1", "st", " ", "not"]),
    ]
    runs[1].font.superscript = runs[3].font.superscript = runs[5].font.strike = True
    runs[0].font.strike = False
    document.save("sum.docx")
    assert bring("sum.docx").texts == ["10^3 on the 1st ~~not~~"]


def test_a_page_keeps_what_its_markup_means(bring):
    page = """<html><body><p>10<sup>3</sup> was <del>50</del> 40 <input value="typed"></p>
        <ol start="5"><li>Dig</li></ol><table><tr><td>1</td><td></td><td>3</td></tr></table></body></html>"""
    assert " ".join(bring("page.html", page).texts[0].split()) == "10^3 was ~~50~~ 40 typed 5. Dig 1 | | 3"
