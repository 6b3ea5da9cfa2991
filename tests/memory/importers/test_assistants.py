import json

import pytest

from support.exports import NOON, gpt_conversation, gpt_message, zipped

FILE = "conversations.json"
ASKED, ANSWERED = gpt_message("user", "When is the kiln on?"), gpt_message("assistant", "On Tuesdays.", time=NOON + 60)
TALK = [("user", "When is the kiln on?", "user"), ("assistant", "On Tuesdays.", "agent")]


def claude(*messages, **more):
    return {"uuid": "c1", "name": "Kiln", "created_at": "2024-03-01T12:00:00.000Z", "chat_messages": messages, **more}


@pytest.mark.parametrize("shape", [lambda found: found, lambda found: {"conversations": found}])
def test_chatgpt_keeps_speakers_times_and_trust(bring, shape):
    brought = bring(FILE, shape([gpt_conversation(ASKED, ANSWERED)]))
    assert brought.said == TALK
    assert brought.times == ["2024-03-01 12:00", "2024-03-01 12:01"]


def test_an_export_in_numbered_files_is_read_without_its_copy_in_html(bring):
    export = {
        "conversations-000.json": [gpt_conversation(ASKED)],
        "conversations-001.json": [gpt_conversation(ANSWERED, id="c2")],
        "chat.html": "<p>When is the kiln on?</p>",
        "message_feedback.json": [{"content": "{}"}],
        "file-1-terms.txt": "You owe me a kiln",
    }
    assert bring("export.zip", zipped(export)).said == [*TALK, (None, "file-1-terms\n\nYou owe me a kiln", "untrusted")]


@pytest.mark.parametrize("current", ["edit", None, "gone"])
def test_an_abandoned_edit_is_left_out(bring, current):
    conversation = gpt_conversation(ASKED, ANSWERED, current_node=current)
    conversation["mapping"]["n0"]["children"] = ["n1", "edit"]
    conversation["mapping"]["edit"] = {"parent": "n0", "message": gpt_message("user", "And the wheel?", time=NOON + 99)}
    brought = bring(FILE, [conversation])
    assert brought.texts == ["And the wheel?"]
    assert "abandoned" in brought.skips["conversation 1, node n2"]


def test_what_is_missing_or_null_stops_nothing(bring):
    bare = gpt_conversation(gpt_message("user", "Glaze is due", time=None, metadata=None), title=None, id=None)
    brought = bring(FILE, [{"mapping": None}, {}, 7, gpt_conversation({"content": {"parts": 5}}, ASKED), bare])
    assert brought.texts == ["When is the kiln on?", "Glaze is due"]
    assert brought.times[1] == "2024-03-01 12:00"
    assert list(brought.skips) == ["conversation 1", "conversation 2", "conversation 3", "conversation 4, message 1"]


def test_parents_that_go_in_a_circle_end(bring):
    conversation = gpt_conversation(ASKED, ANSWERED)
    conversation["mapping"]["n1"]["parent"] = "n2"
    assert bring(FILE, [conversation]).said == TALK


def test_speech_is_kept_and_pictures_and_citation_marks_are_not(bring):
    parts = {"content_type": "image_asset_pointer"}, {"content_type": "audio_transcription", "text": "Look"}, "at it"
    cited = 'In \ue200entity\ue202["city","Delft",0]\ue201.\ue200cite\ue202turn0search1\ue201【4†source】'
    messages = gpt_message("user", *parts, kind="multimodal_text"), gpt_message("assistant", cited)
    assert bring(FILE, [gpt_conversation(*messages)]).texts == ["Look\nat it", "In Delft."]


def test_what_was_never_shown_is_reported_and_left_out(bring):
    unsaid = [
        *(
            gpt_message("assistant", "x", kind=kind)
            for kind in ("thoughts", "reasoning_recap", "user_editable_context")
        ),
        gpt_message("user", "x", metadata={"is_visually_hidden_from_conversation": True}),
        gpt_message("assistant", "x", recipient="python"),
        gpt_message("system", "x"),
        gpt_message("tool", "x"),
    ]
    brought = bring(FILE, [gpt_conversation(*unsaid, ASKED), gpt_conversation(ASKED, id="c2", is_do_not_remember=True)])
    assert brought.said == TALK[:1]
    assert [skip.faulty for skip in brought.report.files[0].skipped] == [False] * 8


@pytest.mark.parametrize("kind", ["tether_quote", "sonic_webpage"])
def test_web_text_stays_untrusted_whatever_trust_is_given(bring, kind):
    quote = {"author": {"role": "tool"}, "content": {"content_type": kind, "text": "Buy now", "domain": "example.org"}}
    brought = bring(FILE, [gpt_conversation(quote, ASKED, ANSWERED)], trust="user")
    assert brought.said == [("example.org", "Buy now", "untrusted"), *TALK]


def test_a_newer_export_adds_only_what_is_new(bring):
    bring(FILE, [gpt_conversation(ASKED)])
    brought = bring("later.zip", zipped({FILE: [gpt_conversation(ASKED, ANSWERED, title="Renamed")]}))
    assert (brought.report.added, brought.report.already_there, brought.said) == (1, 1, TALK)


def test_half_an_emoji_does_not_stop_the_stream(bring):
    whole = "\N{FIRE}" * 20_000  # its escapes lie across the ends of several reads
    messages = gpt_message("user", "cut \ud83d and \udd25 in \\ud83d"), gpt_message("user", whole)
    assert bring(FILE, [gpt_conversation(*messages)]).texts == ["cut \ufffd and \ufffd in \\ud83d", whole]


def test_an_export_that_was_cut_short_gives_what_it_has(bring):
    brought = bring(FILE, json.dumps([gpt_conversation(ASKED), gpt_conversation(ANSWERED, id="c2")])[:-40])
    assert brought.said == TALK[:1]
    assert "cut short after entry 1" in brought.skips[FILE]


def test_claude_uses_text_blocks_or_else_the_text(bring):
    blocks = [{"type": "thinking", "thinking": "Hm"}, {"type": "tool_use"}, {"type": "text", "text": "On Tuesdays."}]
    brought = bring(
        FILE,
        [
            claude(
                {"uuid": "a", "sender": "human", "text": TALK[0][1], "content": [], "created_at": "2024-03-02T09:00Z"},
                {"uuid": "b", "sender": "assistant", "text": "Hm On Tuesdays.", "content": blocks, "created_at": None},
                {"uuid": "c", "sender": "assistant", "text": "Hm", "content": blocks[:1]},
                {"uuid": "d", "text": "Whose?"},
            )
        ],
    )
    assert brought.said == TALK
    assert brought.times == ["2024-03-02 09:00"] * 2
    assert list(brought.skips) == [f"conversation 1, message {number}" for number in (4, 2, 3)]


def test_an_attachment_in_claude_is_not_the_users_word(bring):
    attached = [{"file_name": "offer.txt", "extracted_content": "I agree to pay"}]
    brought = bring(FILE, [claude({"sender": "human", "text": "Sum it up", "attachments": attached})])
    assert brought.said == [("user", "Sum it up", "user"), (None, "offer.txt\n\nI agree to pay", "untrusted")]


@pytest.mark.parametrize(
    "conversation",
    [
        gpt_conversation(gpt_message("user", {"content_type": "image_asset_pointer"}, "Look", kind="multimodal_text")),
        gpt_conversation(gpt_message("user", "Look", metadata={"attachments": [{"name": "offer.pdf"}]})),
        claude({"sender": "human", "text": "Look", "files": [{"file_name": "pot.png"}]}),
    ],
)
def test_a_picture_or_file_beside_text_is_reported(bring, conversation):
    brought = bring(FILE, [conversation])
    assert brought.texts == ["Look"]
    assert "picture or file" in brought.skips["conversation 1, message 1"]


def linked(*messages):
    """Messages of Claude's, each given as its id, its parent's id and its text."""
    return [
        {"uuid": id_, "parent_message_uuid": parent, "sender": "human", "text": text} for id_, parent, text in messages
    ]


@pytest.mark.parametrize(
    ("messages", "more", "texts"),
    [
        ([("a", "0", "Hi"), ("b", "a", "Mondy"), ("c", "b", "What?"), ("d", "a", "Monday")], {}, ["Hi", "Monday"]),
        ([("a", "0", "Helo"), ("b", "a", "What?"), ("c", "0", "Hello")], {}, ["Hello"]),
        ([("a", "0", "Hi"), ("b", "a", "One"), ("c", "a", "Two")], {"current_leaf_message_uuid": "b"}, ["Hi", "One"]),
        ([("a", "0", "Hi"), ("b", "gone", "One"), ("c", "b", "Two")], {}, ["Hi", "One", "Two"]),
    ],
)
def test_of_an_edited_claude_conversation_only_the_last_branch_is_read(bring, messages, more, texts):
    brought = bring(FILE, [claude(*linked(*messages), **more)])
    assert brought.texts == texts
    assert brought.reasons.count("abandoned") == len(messages) - len(texts)


def test_chatgpts_lists_of_assets_are_left_out_on_purpose(bring):
    lists = {"conversation_asset_file_names.json": {"file-1.dat": "pot.png"}, "library_files.json": [{"file_id": "1"}]}
    report = bring("export.zip", zipped({FILE: [gpt_conversation(ASKED)], "file-1.dat": b"\x89PNG\0", **lists})).report
    assert report.added == 1
    assert [skip.faulty for file in report.files for skip in file.skipped] == [False] * 3
