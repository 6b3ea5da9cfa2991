import json

import pytest

from support.exports import telegram_chat, telegram_message, zipped

HOT, CLAY = telegram_message(1, "Bo", "Kiln is hot"), telegram_message(2, "Ana", "Bring clay")
FIGS = {"id": "m1", "memory": "Likes figs", "hash": "x", "created_at": "2024-03-01T04:00:00-08:00", "user_id": "ana"}


def account(*chats, **more):
    owner = {"user_id": 1, "first_name": "Ana"}
    return {"about": "Your data", "personal_information": owner, **more, "chats": {"about": "All", "list": chats}}


def test_a_telegram_chat_keeps_speakers_links_and_the_true_time(bring):
    spans = [
        "See ",
        {"type": "text_link", "text": "this", "href": "https://example.org"},
        {"type": "bold", "text": "!"},
    ]
    joined = {"id": 4, "type": "service", "actor": "Bo", "action": "phone_call", "text": ""}
    chat = telegram_chat(HOT, telegram_message(2, "Ana", spans), telegram_message(3, "Bo", "", photo="a.jpg"), joined)
    brought = bring("result.json", chat, me="Ana")
    assert brought.said == [("Bo", "Kiln is hot", "untrusted"), ("Ana", "See this (https://example.org)!", "user")]
    assert (brought.times[0], brought.records[0].thread) == ("2024-03-01 12:00", "telegram:Bo")
    assert list(brought.skips) == ["Bo, message 3", "Bo, message 4"]


def test_a_whole_account_is_read_and_knows_its_owner_by_id(bring):
    namesake = telegram_message(1, "Ana", "I owe Bo", from_id="user9")
    saved = {"type": "saved_messages", "id": 1, "messages": [CLAY]}
    contacts = {"about": "Synced", "list": [{"first_name": "Bo", "last_name": "Lind", "phone_number": "0170"}]}
    export = account(
        telegram_chat(HOT), telegram_chat(name="Cy", id_=3), saved, contacts=contacts, sessions={"list": [1]}
    )
    export["left_chats"] = {"list": [telegram_chat(namesake, name="Club", id_=4)]}
    brought = bring("result.json", export, me="Ana")
    assert [(record.thread, record.text, record.trust) for record in brought.records] == [
        ("telegram:contacts", "Contact: Bo Lind\nPhone: 0170", "untrusted"),
        ("telegram:Bo", "Kiln is hot", "untrusted"),
        ("telegram:saved_messages", "Bring clay", "user"),
        ("telegram:Club", "I owe Bo", "untrusted"),
    ]
    assert list(brought.skips) == ["personal_information", "sessions"]
    assert bring("one.json", telegram_chat(HOT)).report.already_there == 1


@pytest.mark.parametrize(
    "more",
    [
        {"forwarded_from": "Bo"},
        {"forwarded_from": None},
        {"via_bot": "@quotes"},
        {"text": [{"type": "blockquote", "text": "I owe Bo"}]},
    ],
)
def test_what_the_owner_passes_on_is_not_their_word(bring, more):
    brought = bring("result.json", account(telegram_chat(CLAY | more)), me="Ana", trust="user")
    assert brought.records[0].trust == "untrusted"


def test_a_poll_is_kept_and_a_file_from_the_chat_is_not_the_users_note(bring):
    poll = telegram_message(1, "Bo", "", poll={"question": "When?", "closed": False, "answers": [{"text": "May"}]})
    brought = bring(
        "export.zip", zipped({"result.json": account(telegram_chat(poll)), "chats/chat_1/files/a.txt": "Pay"})
    )
    assert [said[1:] for said in brought.said] == [
        ("Pay", "untrusted"),
        ("poll.question: When?\npoll.answers: May", "untrusted"),
    ]


def test_a_telegram_export_that_was_cut_short_gives_what_it_has(bring):
    brought = bring("result.json", json.dumps(account(telegram_chat(HOT, CLAY)))[:-30])
    assert (brought.texts, "cut short" in brought.skips["result.json"]) == (["Kiln is hot"], True)


@pytest.mark.parametrize(
    "shape", [list, lambda found: {"results": found}, lambda found: {"count": 1, "results": found}]
)
def test_mem0_needs_no_option_and_has_the_agents_trust(bring, shape):
    brought = bring("out.json", shape([FIGS | {"metadata": {"weight": 0.5}, "categories": ["food"]}]), me="ana")
    assert (brought.said, brought.times) == ([("mem0", "Likes figs", "agent")], ["2024-03-01 12:00"])
    assert brought.records[0].metadata == {"user_id": "ana", "categories": ["food"], "weight": 0.5}
    assert (brought.skips, brought.warnings) == ({}, "")


def test_of_several_users_memories_only_ones_own_are_taken(bring):
    both = {"results": [FIGS, FIGS | {"id": "m2", "memory": "Likes nuts", "user_id": "bo"}]}
    assert 'me="ana" or "bo"' in bring("out.json", both).skips["out.json"]
    brought = bring("out.json", me="bo")
    assert (brought.texts, brought.skips) == (["Likes nuts"], {"memory 1": "it is another user's"})


def test_a_memory_that_mem0_updated_supersedes_its_old_text(bring, mind):
    bring("a.json", [FIGS])
    bring("b.json", [FIGS | {"memory": "No longer likes figs"}])
    assert [hit.text for hit in mind.memory.recall("figs") if not hit.superseded] == ["No longer likes figs"]


def test_mem0s_other_pages_and_relations_are_named(bring):
    brought = bring("out.json", {"next": "page=2", "results": [FIGS], "relations": [{"source": "ana"}]})
    assert ("one page of several" in brought.warnings, list(brought.skips)) == (True, ["relations"])
