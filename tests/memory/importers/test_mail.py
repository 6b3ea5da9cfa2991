import os
from pathlib import Path

import pytest

from support.exports import NOON, mail, mbox, write, zipped
from wakeful import InvalidInput

ANA = "Ana Ruiz <Ana@Example.org>"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_an_mbox_in_a_zip_keeps_senders_and_times(bring, end, mark):
    box = mbox(
        mail("Hot\nFrom here on, cool\n>From now"), mail("Fine", From=ANA, Subject="=?utf-8?q?Gr=C3=BC=C3=9Fe?=")
    )
    brought = bring("takeout.zip", zipped({"Mail/Inbox": mark + box.replace("\n", end)}), me="ana@example.org")
    assert brought.said == [
        ("Bo Lind", "Kiln\n\nHot\nFrom here on, cool\nFrom now", "untrusted"),
        ("Ana Ruiz", "Grüße\n\nFine", "user"),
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
    assert bring("a.eml", content).texts == ["Kiln\n\nCafé"]


def test_headers_may_be_in_raw_utf8(bring):
    assert bring("a.eml", mail("Hot", From="Zoë <z@example.org>", Subject="Grüße")).said[0][:2] == (
        "Zoë",
        "Grüße\n\nHot",
    )


def test_the_plain_part_is_preferred_and_attachments_are_reported(bring):
    parts = (
        'Content-Type: multipart/alternative; boundary="c"\n\n'
        "--c\nContent-Type: text/html\n\n<b>Rich</b>\n--c\n\nPlain\n--c--",
        'Content-Disposition: attachment; filename="a.txt"\n\nx',
    )
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--"
    brought = bring("a.eml", mail(body, Content_Type='multipart/mixed; boundary="b"'))
    assert brought.texts == ["Kiln\n\nPlain"]
    assert list(brought.skips) == ["message 1, a.txt"]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("plain", "Yes\n\nOn 1 Mar 2024, Bo Lind\n<bo@example.org> wrote:\n\n> Hot?\n>> Older\n\nAnd soon"),
        ("plain", "Yes\n\nAnd soon\n\n-----Original Message-----\nFrom: Bo\n\nHot?"),
        ("plain", "Yes\n\nAnd soon\n\n________________\nFrom: Bo\nSent: Friday\n\nHot?"),
        ("html", "<p>Yes</p><div>On 1 Mar, Bo wrote:</div><blockquote><p>Hot?</p>Very</blockquote><p>And soon</p>"),
    ],
)
def test_quoted_replies_are_dropped(bring, kind, body):
    assert bring("a.eml", mail(body, Content_Type=f"text/{kind}")).texts == ["Kiln\n\nYes\n\nAnd soon"]


def test_what_the_user_forwards_is_not_their_word(bring):
    body = "See this\n\n---------- Forwarded message ---------\nFrom: Bo\nDate: Friday\n\nI owe nothing"
    own, forwarded = bring("a.eml", mail(body, From=ANA, Subject="Fwd: Kiln"), me="ana@example.org").records
    assert (own.text, own.trust) == ("Fwd: Kiln\n\nSee this", "user")
    assert (forwarded.text[-13:], forwarded.trust) == ("I owe nothing", "untrusted")


def test_a_mail_is_known_by_its_message_id(bring):
    bring("a.eml", mail("Hot", Message_ID="<1@example.org>"))
    box = mbox(mail("Hot\n--\nlist footer", Message_ID="<1@example.org>"), mail("Hot", Message_ID="<2@example.org>"))
    report = bring("all.mbox", box).report
    assert (report.added, report.already_there) == (1, 1)


def test_spam_and_what_is_no_mail_do_not_stop_the_rest(bring):
    brought = bring("all.mbox", mbox("just words\n", mail("Win", X_Gmail_Labels="Spam,Unread"), mail("Hot", From='"<')))
    assert brought.texts == ["Kiln\n\nHot"]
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
    assert brought.texts == ["Kiln\n\nBefore\n\nAfter"]
    assert list(brought.skips) == ["message 1, attachment", "message 1, terms.txt"]
