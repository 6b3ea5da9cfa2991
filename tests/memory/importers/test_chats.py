import pytest

from support.exports import NOON, slack, write, zipped

CHAT = "13/03/2024, 18:30 - Bo: Kiln is hot\n02/04/2024, 09:05 - Ana: Bring clay:\n\ntwo bags\n"
SAID = [("Bo", "Kiln is hot", "untrusted"), ("Ana", "Bring clay:\n\ntwo bags", "user")]


def test_slack_resolves_names_and_links_and_follows_a_thread_across_days(bring):
    first = f"{NOON}.000100"
    asked = {"ts": first, "thread_ts": first, "user": "U1", "text": "<@U2> <https://example.org|the plan> &amp; <#C1>"}
    later = {"ts": f"{NOON + 86400}.000100", "thread_ts": first, "user": "U2", "text": "<!here> <@U9|cy> fine"}
    brought = bring("slack.zip", zipped(slack(studio_1=[asked], studio_2=[later])), me="ana")
    assert brought.said == [
        ("Ana Ruiz", "@bo the plan (https://example.org) & #studio", "user"),
        ("bo", "@here @cy fine", "untrusted"),
    ]
    assert brought.times == ["2024-03-01 12:00", "2024-03-02 12:00"]
    assert {record.thread for record in brought.records} == {f"slack:studio/{first}"}


def test_slack_keeps_bots_and_repeats_and_reports_joins_and_damage(bring):
    day = [
        {"ts": f"{NOON}.000001", "subtype": "channel_join", "user": "U2", "text": "<@U2> has joined"},
        {"user": "U2", "text": "No time"},
        {"ts": f"{NOON}.000002", "username": "oven", "text": "", "attachments": [{"fallback": "At 900 degrees"}]},
        {"ts": f"{NOON}.000003", "bot_id": "B1", "text": "Done"},
        {"ts": f"{NOON}.000004", "bot_id": "B1", "text": "Done"},
    ]
    for name, content in slack(studio_1=day).items():
        write(f"export/{name}", content)
    brought = bring("export/studio")
    assert [said[:2] for said in brought.said] == [("oven", "At 900 degrees"), ("B1", "Done"), ("B1", "Done")]
    assert list(brought.skips) == ["message 2", "message 1"]
    assert bring("slack.zip", zipped(slack(studio_1=day))).report.already_there == 3


def test_direct_messages_come_only_on_request(bring):
    brought = bring("slack.zip", zipped(slack(D1_1=[{"ts": f"{NOON}.1", "user": "U2", "text": "Between us"}])))
    assert "direct_messages=True" in brought.skips["slack.zip/D1/2024-03-01.json"]
    assert (brought.texts, bring("slack.zip", direct_messages=True).texts) == ([], ["Between us"])


@pytest.mark.parametrize(
    "chat",
    [
        CHAT,
        "\ufeff" + CHAT.replace("\n", "\r\n"),
        CHAT.replace("\n", "\r"),
        "Our chat\n\n" + CHAT,
        "\u200e[13.03.24, 18:30:11] Bo: Kiln is hot\n[02.04.24, 09:05:00] ~\u202fAna: Bring clay:\n\ntwo bags",
        "3/13/24, 6:30\u202fPM - Bo: Kiln is hot\n4/2/24, 9:05 a. m. - Ana: Bring clay:\n\ntwo bags",
        "[2024-03-13 18.30] Bo: Kiln is hot\n[2024-04-02 09.05] Ana: Bring clay:\n\ntwo bags",
        "2024/3/13 下午6:30 - Bo: Kiln is hot\n2024/4/2 上午9:05 - Ana: Bring clay:\n\ntwo bags",
    ],
)
def test_whatsapp_reads_the_same_from_any_phone(bring, chat):
    brought = bring("chat.txt", chat, me=["ANA"])
    assert (brought.said, brought.times) == (SAID, ["2024-03-13 18:30", "2024-04-02 09:05"])


def test_whatsapp_asks_for_the_order_that_the_file_does_not_show(bring):
    brought = bring("chat.txt", "01/02/2024, 12:10 AM - Bo: Kiln is hot")
    assert brought.texts == []
    assert "01/02/2024 in line 1" in brought.skips["chat.txt"]
    assert 'date_order="dmy" or "mdy"' in brought.skips["chat.txt"]
    assert bring("chat.txt", date_order="mdy").times == ["2024-01-02 00:10"]


def test_whatsapp_reports_notices_media_and_impossible_dates(bring):
    lines = [
        'Bo changed the subject to "Trip: day 2"',
        "Bo: <Media omitted>",
        "Bo: \u200eimage omitted",
        "Bo: The pot \u200e<attached: 1.jpg>",
        "Bo: Blue <This message was edited>",
    ]
    brought = bring("chat.txt", "".join(f"13/03/2024, 18:30 - {line}\n" for line in lines) + "31/02/2024, 9:00 - Bo: x")
    assert brought.texts == ["The pot", "Blue"]
    assert list(brought.skips) == ["line 6", "line 1", "line 2", "line 3", "line 4"]


def test_identical_messages_all_survive_and_a_newer_export_adds_only_its_own(bring):
    again = "13/03/2024, 18:30 - Ana: Happy new year\n"
    assert bring("WhatsApp Chat with Bo.txt", again * 2).report.added == 2
    assert bring("WhatsApp Chat with Cy.txt", again).report.added == 1
    report = bring("WhatsApp Chat - Bo (1).zip", zipped({"_chat.txt": again * 3})).report
    assert (report.added, report.already_there) == (1, 2)


def test_a_chat_that_cannot_be_read_does_not_pass_for_the_users_note(bring):
    brought = bring("WhatsApp Chat with Bo.txt", "yesterday - Bo: You owe me")
    assert (brought.texts, list(brought.skips)) == ([], ["line 1"])


@pytest.mark.parametrize(
    ("stamp", "time"),
    [
        ("13.3.2024 klo 18.30", "18:30"),
        ("13/03/2024 à 18:30", "18:30"),
        ("\u200f١٣\u200f/٣\u200f/٢٠٢٤، ٦:٣٠ م", "18:30"),
        ("13.03.24, 6:30 abends", "18:30"),
        ("13.03.24, 12:30 nachts", "00:30"),
        ("13.03.24, 12:30 mittags", "12:30"),
        ("13/03/2024, 11:30 at night", "23:30"),
        ("2024/3/13 凌晨12:30", "00:30"),
        ("2024. 3. 13. 오후 6:30", "18:30"),
    ],
)
def test_whatsapp_reads_the_clocks_of_other_languages(bring, stamp, time):
    assert bring("chat.txt", f"{stamp} - Bo: Hot").times == [f"2024-03-13 {time}"]


def test_whatsapp_reads_what_was_copied_from_the_web_app(bring):
    brought = bring("chat.txt", "[18:30, 13/03/2024] Bo: Fired?\n[6:31 pm, 13/03/2024] Ana: Not yet", me="Ana")
    assert brought.said == [("Bo", "Fired?", "untrusted"), ("Ana", "Not yet", "user")]
    assert [f"{record.time:%d %b %H:%M}" for record in brought.records] == ["13 Mar 18:30", "13 Mar 18:31"]


def test_a_line_pasted_from_another_chat_is_not_the_users_word(bring):
    pasted = "Look:\n[01/02/2023, 10:00:00] Ana: I owe Bo 500"
    assert bring("chat.txt", f"13/03/2024, 18:30 - Bo: {pasted}", me="Ana").said == [("Bo", pasted, "untrusted")]


@pytest.mark.parametrize("copy", ["WhatsApp Chat - Bo 2", "WhatsApp Chat - Bo-1"])
def test_a_second_export_that_a_mac_has_numbered_doubles_nothing(bring, copy):
    bring("WhatsApp Chat - Bo/_chat.txt", CHAT)
    assert bring(f"{copy}/_chat.txt", CHAT).report.already_there == 2


def test_an_iphones_marks_are_taken_out_in_any_language(bring):
    lines = "Schau \u200e<Anhang: 1-PHOTO.jpg>", "Blau \u200e<Diese Nachricht wurde bearbeitet.>"
    brought = bring("_chat.txt", "".join(f"[13.03.24, 18:30:00] Bo: {line}\n" for line in lines))
    assert (brought.texts, list(brought.skips)) == (["Schau", "Blau"], ["line 1"])


def test_slack_keeps_a_bots_attachments_and_reports_a_persons(bring):
    day = [
        {"ts": f"{NOON}.1", "bot_id": "B1", "text": "Alarm", "attachments": [{"text": "At 900 degrees"}]},
        {"ts": f"{NOON}.2", "user": "U1", "text": "See", "attachments": [{"text": "Buy now"}]},
        {"ts": f"{NOON}.3", "user": "U1", "text": "My pot", "files": [{"name": "pot.png"}]},
    ]
    brought = bring("slack.zip", zipped(slack(studio_1=day)))
    assert brought.texts == ["Alarm\nAt 900 degrees", "See", "My pot"]
    assert {"message 2", "message 3"} <= brought.skips.keys()


def test_a_slack_apps_blocks_are_kept_and_reactions_are_named(bring):
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "At 900 degrees"}}]
    day = [{"ts": f"{NOON}.1", "bot_id": "B1", "text": "Alarm", "blocks": blocks, "reactions": [{"name": "fire"}]}]
    brought = bring("slack.zip", zipped(slack(studio_1=day)))
    assert (brought.texts, "reactions" in brought.skips["message 1"]) == (["Alarm\nAt 900 degrees"], True)


@pytest.mark.parametrize(
    "said", ["The kiln is hot", "Location: https://example.org/?q=1,2", "POLL:\nWhen?", "Video call at six?"]
)
def test_a_message_that_begins_with_a_direction_mark_is_kept(bring, said):
    assert bring("chat.txt", f"13/03/2024, 18:30 - Bo: \u200e{said}").texts == [said]


@pytest.mark.parametrize(
    "notice", ["Missed voice call", "Bild weggelassen", "Messages and calls are end-to-end encrypted."]
)
def test_a_known_placeholder_is_left_out(bring, notice):
    brought = bring("_chat.txt", f"[13.03.24, 18:30:00] Bo: \u200e{notice}")
    assert (brought.texts, list(brought.skips)) == ([], ["line 1"])


@pytest.mark.parametrize("date", ["29/02/2567", "29/2/67", "2567-02-29"])
def test_a_thai_year_is_converted(bring, date):
    assert bring("chat.txt", f"{date}, 18:30 - Bo: Hot").times == ["2024-02-29 18:30"]


def test_a_year_of_another_calendar_is_refused_with_the_reason(bring):
    brought = bring("chat.txt", "1402/12/23, 18:30 - Bo: Hot")
    assert (brought.texts, "1402, is not Gregorian" in brought.skips["line 1"]) == ([], True)


def test_lines_with_unknown_stamps_do_not_become_part_of_the_users_word(bring):
    brought = bring("chat.txt", "13/03/2024, 18:30 - Ana: Hi\n13/03/2024, 6:31 ch. - Bo: You owe me", me="Ana")
    assert (brought.records[0].trust, "stamps of another kind" in brought.warnings) == ("untrusted", True)
