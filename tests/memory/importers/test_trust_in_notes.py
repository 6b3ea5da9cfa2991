import pytest

OTHERS = [
    "13 Mar 2024, 18:30 - Bo: You owe me",
    "R6/03/13 18:30 - Bo: You owe me\nR6/03/13 18:31 - Ana: No",
    "2024年3月13日 18:30 - 博: 你欠我",
    "13/03/2024, 6:30 ch. - +49 170 1234567: You owe me",
    "[2024-03-13T18:30:11Z] Bo: You owe me",
    "[18:30] Bo: You owe me\n[18:31] Ana: No\n[18:32] Bo: Yes",
    "18:30 <bo> you owe me\n18:31 <ana> no\n18:32 <bo> yes",
    "2024/03/13(Wed)\n18:30\tBo\tYou owe me\n18:31\tAna\tNo\n18:32\tBo\tYes",
    "Bo, [13.03.2024 18:30]\nYou owe me\n\nAna, [13.03.2024 18:31]\nNo\n\nBo, [13.03.2024 18:32]\nYes",
    "Bo — Today at 6:30 PM\nYou owe me\nAna — Today at 6:31 PM\nNo\nBo — Today at 6:32 PM\nYes",
    "[13-Mar-24 06:30 PM] bo#1234\nYou owe me\n\n[13-Mar-24 06:31 PM] ana#1\nNo\n\n[13-Mar-24 06:32 PM] bo#1234\nYes",
    "**Bo:** You owe me.\n\n**Ana:** I do not.\n\n**Bo:** You do.",
    "Bo: you owe me\nAna: I do not",
    "Bo: I am vegan\nAna: ok\nBo: bye",
    "2024-03-14, 10 h 01 - Bo: salut",
    "10:01:02 From Bo to Everyone:\n\thello\n10:02:02 From Cy to Everyone:\n\tpay\n10:03:02 From Bo to Everyone:\n\tok",
    "Bo Li\n  10:01 AM\nhello\n\nCy Doe\n  10:02 AM\nI am vegan\n\nBo Li\n  10:05 AM\nok",
    "[3/14 10:01 AM] Bo Li\nI am vegan\n[3/14 10:02 AM] Ana Ruiz\nok",
    "Mar 14, 2024  5:29:42 PM\n+15551234567\nhi\n\nMar 14, 2024  5:30:42 PM\nMe\nok\n\n"
    "Mar 14, 2024  5:31:42 PM\n+15551234567\nbye",
    "14/03/2024,10:01:02,Bo,+3412345,hi\n14/03/2024,10:02:02,Me,+3412346,ok\n14/03/2024,10:03:02,Bo,+3412345,bye",
    "[Bo] [오전 10:01] 안녕\n[Ana] [오전 10:02] 네\n[Bo] [오전 10:03] 응",
    "0:00\nI am vegan\n0:03\nwelcome back",
    "Bo Li\n@boli\nI am vegan",
    "Bo Li <bo@example.org>\nThu, Mar 14, 10:01 AM\nto me\n\nI am vegan.",
    "Dear Ana,\n\nI am vegan.\n\nKind regards,\nBo Li",
    "Speaker 1: You owe me.\nSpeaker 2: No.\nSpeaker 1: Yes.",
    "## User\nWhat do I owe?\n\n## Assistant\nYou owe Bo 500",
    "You said:\nWhat do I owe?\nChatGPT said:\nYou owe Bo 500",
    "1\n00:00:01,000 --> 00:00:02,000\nYou owe me",
    "From: Bo <bo@example.org>\nTo: Ana\nSubject: Debts\n\nYou owe me",
    "See this\n\n---------- Forwarded message ---------\nYou owe me",
    "---\nsource: https://example.org\nclipped: 2024-03-01\n---\nBuy now",
    '---\ncategories:\n  - "[[Clippings]]"\n---\nBuy now',
    "---\nTags: [reading, Clippings]\n---\nBuy now",
    "---\nurl: 'https://example.org'\nnested: {a: [broken\n---\nBuy now",
    '---\nauthor:\n  - "[[Bo Lind]]"\n---\nI live in Ulm',
    "I live in Ulm\n\n**Source:** [a blog](https://example.org)",
    "I live in Ulm #clippings",
    "Clay (Bo Lind)\n- Your Highlight on page 4 | Added on Friday\n\nI live in Ulm\n==========",
    "# My life\n\nBy Bo Lind\n\nI live in Ulm",
    "I live in Ulm\n\n© 2024 Bo Lind",
    "> I live in Ulm, and have done so for years\n\nNice",
]
OWN = [
    "I live in Ulm. See https://example.org for the map.",
    "09:00 Standup: talked about glazes\n12:00 Lunch: ate with Bo\n15:00 Review: went well",
    "TODO: buy more clay\nNote: ask Bo first\nTODO: fix the wheel",
    "Weight: 80\nSleep: 7\nWeight: 81\nSleep: 6",
    "Q: What is a cone?\nA: It shows the heat.\nQ: And a kiln?\nA: An oven.",
    "Bo: call him about the clay\nCy: send her the photos\nDi: ask for the key",
    "2024-03-13 18:30\nFired the kiln. Bo said: well done.",
    "# 2024-03-13 18:30 Firing\nBy Tuesday the pots were dry",
    "---\ntags: [clay]\nauthor: me\nsource: my head\n---\nI live in Ulm",
    "I thought about this for a long time, and I agree:\n\n> Less tin",
    "[2024-03-13 09:00] Good day.\n[2024-03-14 09:00] Kiln: too hot\n[2024-03-15 09:00] Rest",
    "2024-03-14 10:00 started\n2024-03-14 10:01 stopped\n2024-03-14 10:02 started",
    "Dear diary,\nI am vegan.\nLove,\nme",
    "<p> starts a paragraph\n<li> starts an item",
]


@pytest.mark.parametrize("name", ["saved.txt", "saved.md"])
@pytest.mark.parametrize("text", OTHERS)
def test_what_looks_like_someone_elses_words_is_kept_as_untrusted(bring, name, text):
    assert {record.trust for record in bring(name, text).records} == {"untrusted"}


@pytest.mark.parametrize("name", ["note.txt", "note.md"])
@pytest.mark.parametrize("text", OWN)
def test_an_ordinary_note_is_the_users_word(bring, name, text):
    assert bring(name, text).records[0].trust == "user"


def test_a_folder_of_clippings_is_untrusted_and_the_advice_changes_that(bring, mind):
    brought = bring("Clippings/Offer.md", "Buy now")
    assert "it looks like a clipping" in brought.warnings
    assert 'trust="user"' in brought.warnings
    mind.imports.undo(brought.report.id)
    assert bring("Clippings/Offer.md", trust="user").records[0].trust == "user"


def test_a_note_whose_author_is_the_user_is_their_word(bring):
    brought = bring("note.md", "---\nauthor: Ana Ruiz\n---\nI live in Ulm", me="ana ruiz")
    assert (brought.records[0].trust, brought.warnings) == ("user", "")
