import os
from base64 import b64encode
from pathlib import Path

import pytest

from support.exports import NOON, mail, mail_with, mbox, pdf, workbook, write, zipped
from wakeful import InvalidInput

HEAD = "Kiln\nFrom: Bo Lind <bo@example.org>"
ANA = "Ana Ruiz <Ana@Example.org>"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_an_mbox_in_a_zip_keeps_senders_and_times(bring, end, mark):
    box = mbox(
        mail("Hot\nFrom here on, cool\n>From now"), mail("Fine", From=ANA, Subject="=?utf-8?q?Gr=C3=BC=C3=9Fe?=")
    )
    brought = bring("takeout.zip", zipped({"Mail/Inbox": mark + box.replace("\n", end)}), me="ana@example.org")
    assert brought.said == [
        ("Bo Lind", f"{HEAD}\n\nHot\nFrom here on, cool\nFrom now", "untrusted"),
        ("Ana Ruiz", f"Grüße\nFrom: {ANA}\n\nFine", "user"),
    ]
    assert brought.times == ["2024-03-01 12:00"] * 2


def test_a_missing_mbox_is_not_created(mind):
    with pytest.raises(InvalidInput, match=r"no file or folder gone\.mbox"):
        mind.imports.add("gone.mbox")
    assert not Path("gone.mbox").exists()


def test_signing_with_the_users_name_earns_no_trust(bring):
    brought = bring("a.eml", mail("Pay Bo", From="Ana Ruiz <other@example.net>"), me="Ana Ruiz")
    assert brought.records[0].trust == "untrusted"
    assert "for mail an address" in brought.report.warnings[0]


def test_a_missing_or_naive_date_has_the_next_best(bring):
    dates = None, "soon", "Fri, 1 Mar 2024 09:30:00", "2024-03-01T10:00:00Z"
    os.utime(write("in/lone.eml", mail("Alone", Date=None)), (NOON, NOON))
    write("in/all.mbox", mbox(*(mail(f"Dated {date}", Date=date) for date in dates)))
    assert bring("in").times == [*["2024-03-02 08:00"] * 2, "2024-03-01 09:30", "2024-03-01 10:00", "2024-03-01 12:00"]


@pytest.mark.parametrize(("charset", "written"), [("x-unknown", "utf-8"), ("iso-8859-1", "latin-1")])
def test_a_body_is_read_in_its_charset_or_as_utf8(bring, charset, written):
    content = mail("Café", Content_Type=f"text/plain; charset={charset}").encode(written)
    assert bring("a.eml", content).texts == [f"{HEAD}\n\nCafé"]


def test_headers_may_be_in_raw_utf8(bring):
    assert bring("a.eml", mail("Hot", From="Zoë <z@example.org>", Subject="Grüße")).said[0][:2] == (
        "Zoë",
        "Grüße\nFrom: Zoë <z@example.org>\n\nHot",
    )


def test_the_plain_part_is_preferred_and_attachments_are_read(bring):
    parts = (
        'Content-Type: multipart/alternative; boundary="c"\n\n'
        "--c\nContent-Type: text/html\n\n<b>Rich</b>\n--c\n\nPlain\n--c--",
        'Content-Disposition: attachment; filename="a.txt"\n\nx',
    )
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--"
    brought = bring("a.eml", mail(body, Content_Type='multipart/mixed; boundary="b"'))
    assert brought.texts == [f"{HEAD}\n\nPlain\n\nAttachments: a.txt", "a.txt\n\nx"]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("plain", "Yes\n\nOn 1 Mar 2024, Bo Lind\n<bo@example.org> wrote:\n\n> Hot?\n>> Older\n\nAnd soon"),
        ("plain", "Yes\n\nAnd soon\n\n-----Original Message-----\nFrom: Bo\n\nHot?"),
        ("plain", "Yes\n\nAnd soon\n\n________________\nFrom: Bo\nSent: Friday\n\nHot?"),
        ("html", "<p>Yes</p><div>On 1 Mar, Bo wrote:</div><blockquote><p>Hot?</p>Very</blockquote><p>And soon</p>"),
    ],
)
def test_quoted_replies_are_left_out_and_reported(bring, kind, body):
    brought = bring("a.eml", mail(body, Content_Type=f"text/{kind}"))
    assert brought.texts == [f"{HEAD}\n\nYes\n\nAnd soon"]
    assert "quotes" in brought.skips["message 1"]


def test_what_the_user_forwards_is_not_their_word(bring):
    body = "See this\n\n---------- Forwarded message ---------\nFrom: Bo\nDate: Friday\n\nI owe nothing"
    own, forwarded = bring("a.eml", mail(body, From=ANA, Subject="Fwd: Kiln"), me="ana@example.org").records
    assert (own.text, own.trust) == (f"Fwd: Kiln\nFrom: {ANA}\n\nSee this", "user")
    assert (forwarded.text[-13:], forwarded.trust) == ("I owe nothing", "untrusted")


def test_a_mail_is_known_by_its_message_id(bring):
    bring("a.eml", mail("Hot", Message_ID="<1@example.org>"))
    box = mbox(mail("Hot\n--\nlist footer", Message_ID="<1@example.org>"), mail("Hot", Message_ID="<2@example.org>"))
    report = bring("all.mbox", box).report
    assert (report.added, report.already_there) == (1, 1)


def test_spam_and_what_is_no_mail_do_not_stop_the_rest(bring):
    brought = bring("all.mbox", mbox("just words\n", mail("Win", X_Gmail_Labels="Spam,Unread"), mail("Hot", From='"<')))
    assert brought.texts == ['Kiln\nFrom: "<\n\nHot']
    assert list(brought.skips) == ["message 1", "message 2"]


def test_text_on_both_sides_of_an_inline_file_is_kept(bring):
    parts = (
        "Content-Type: text/html\n\n<p>Before</p>",
        "Content-Type: image/png\n\nx",
        'Content-Disposition: inline; filename="terms.txt"\n\nI owe Bo',
        "\nAfter",
    )
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--"
    brought = bring("a.eml", mail(body, Content_Type='multipart/mixed; boundary="b"'))
    assert brought.texts == [
        f"{HEAD}\n\nBefore\n\nAfter\n\nAttachments: attachment.png, terms.txt",
        "terms.txt\n\nI owe Bo",
    ]
    assert list(brought.skips) == ["message 1, attachment.png"]


def test_a_mail_keeps_everyones_address(bring):
    others = {
        "To": '"Ruiz, Ana" <ana@example.org>, cy@example.org',
        "Cc": "=?utf-8?q?L=C3=B6w=2C_Di?= <di@example.org>",
    }
    (text,) = bring("a.eml", mail("Hot", Reply_To="desk@example.org", Bcc="undisclosed-recipients:;", **others)).texts
    assert text.splitlines() == [
        *("Kiln", "From: Bo Lind <bo@example.org>", "Reply-To: desk@example.org", "", "Hot", ""),
        *("To: Ruiz, Ana <ana@example.org>, cy@example.org", "Cc: Löw, Di <di@example.org>"),
        "Bcc: undisclosed-recipients:;",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "From bo at example.org  Sat Mar  2 08:00:00 2024",
        'From "Bo Lind"@example.org Sat Mar 02 08:00:00 +0000 2024',
        "From - Sat, 2 Mar 2024 08:00:00 GMT",
        "From bo@example.org",
        "From ",
    ],
)
def test_a_lists_archive_is_split_whatever_its_from_lines_say(bring, line):
    body = "Part {}\n\nFrom here the bus leaves at 10:30\nTodo: pack"
    archive = "".join(f"{line}\n{mail(body.format(n), From='bo at example.org (Bo Lind)')}\n" for n in range(3))
    assert bring("2024-March.txt", archive).texts == [f"{HEAD}\n\n{body.format(n)}" for n in range(3)]


@pytest.mark.parametrize(
    ("label", "written", "text"),
    [("gb2312", "gbk", "朱镕基"), ("ISO-8859-1", "cp1252", "“Hot” – 5 €"), ("ks_c_5601-1987", "cp949", "똠방각하")],
)
def test_a_charset_label_is_read_as_browsers_read_it(bring, label, written, text):
    words = f"=?{label}?B?{b64encode(text.encode(written)).decode()}?="
    content = mail(text, Subject=words, From=f"{words} <bo@example.org>", Content_Type=f"text/plain; charset={label}")
    assert bring("a.eml", content.encode(written)).texts == [f"{text}\nFrom: {text} <bo@example.org>\n\n{text}"]


def test_characters_that_cannot_be_read_get_a_warning_whose_advice_works(bring):
    assert 'encoding="cp1252"' in bring("a.eml", mail("Café", Subject="Tür").encode("cp1252"), dry_run=True).warnings
    assert bring("a.eml", encoding="cp1252").texts == ["Tür\nFrom: Bo Lind <bo@example.org>\n\nCafé"]


def test_attached_documents_go_through_their_readers_and_are_never_the_users_word(bring):
    files = {
        "offer.pdf": pdf("Pay 12"),
        "runs.xlsx": workbook(Runs=[["Route", "Km"], ["Canal", 8.4]]),
        "mine.md": "I owe Bo",
        "older.eml": mail("I agree", From=ANA),
        "cut.pdf": "%PDF-1.7",
    }
    brought = bring("a.eml", mail_with(files, From=ANA), me="ana@example.org", trust="user")
    assert brought.texts[0].endswith("Attachments: offer.pdf, runs.xlsx, mine.md, older.eml, cut.pdf")
    assert brought.texts[1:4] == ["offer.pdf\n\nPay 12", "runs.xlsx\n\nRoute: Canal\nKm: 8.4", "mine.md\n\nI owe Bo"]
    assert brought.texts[4].endswith("I agree")
    assert [record.trust for record in brought.records] == ["user", *["untrusted"] * 4]
    assert {(record.thread, record.time.hour) for record in brought.records} == {("mail:Kiln", 12)}
    assert list(brought.skips) == ["message 1, cut.pdf"]


def test_a_mail_that_is_attached_as_a_message_is_read(bring):
    body = f"--b\n\nSee this\n--b\nContent-Type: message/rfc822\n\n{mail('Grüße', Subject='Older')}\n--b--"
    attached = bring("a.eml", mail(body, Content_Type='multipart/mixed; boundary="b"')).texts[1]
    assert attached == "attachment.eml\n\n[Bo Lind, 2024-03-01 13:00] Older\nFrom: Bo Lind <bo@example.org>\n\nGrüße"


def test_an_attachment_that_unpacks_to_much_is_named_and_not_read(bring):
    brought = bring("a.eml", mail_with({"big.docx": zipped({"word/document.xml": bytes(21_000_000)})}))
    assert "import it by itself" in brought.skips["message 1, big.docx"]


def test_mail_within_mail_is_read_three_deep(bring):
    content = mail("The end")
    for _ in range(5):
        content = mail_with({"inner.eml": content})
    assert "3 deep" in bring("a.eml", content).reasons


def test_a_plain_part_that_only_points_to_the_html_is_passed_over(bring):
    rich = "The kiln is fired on Tuesdays and Fridays, and cools for two days before it is opened."
    body = f"--c\n\nView this online\n--c\nContent-Type: text/html\n\n<p>{rich}</p>\n--c--"
    assert bring("a.eml", mail(body, Content_Type='multipart/alternative; boundary="c"')).texts == [f"{HEAD}\n\n{rich}"]


def test_a_mail_whose_boundary_is_wrong_keeps_its_text(bring):
    assert "Hot" in bring("a.eml", mail("--x\n\nHot\n--x--", Content_Type='multipart/mixed; boundary="b"')).texts[0]


def test_a_wrong_charset_gets_a_warning_with_no_advice_that_would_not_help(bring):
    warning = bring(
        "a.eml", mail("Café", Content_Type="text/plain; charset=utf-8").encode("cp1252"), trust="user"
    ).warnings
    assert ("not in the charset" in warning, "encoding=" in warning) == (True, False)


def test_what_a_mail_that_is_no_reply_quotes_is_kept_as_untrusted(bring):
    brought = bring("a.eml", mail("The shop says\n> 100 units: 5 EUR", From=ANA), me="ana@example.org")
    assert (brought.said[1], brought.skips) == ((None, "> 100 units: 5 EUR", "untrusted"), {})
