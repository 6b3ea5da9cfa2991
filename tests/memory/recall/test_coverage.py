from datetime import timedelta

import pytest

WORDINGS = [
    "I really like working from home",
    "Working from home is great",
    "I love working from home",
    "Honestly, working from home suits me",
    "I enjoy working from home so much",
    "Working from home is the best",
    "I'm happiest working from home",
    "For me, working from home is wonderful",
    "I prefer to work from home",
    "It's so good to work from home",
    "I'm a big fan of working from home",
    "Working at home makes me happy",
    "I just adore being able to work from home",
]
QUALIFIER = "I like working from home, but it gets lonely in winter"


def tell(mind, clock, texts, **fields):
    mind.memory.ingest(
        {"id": text, "text": text, "thread": text, "time": clock() - timedelta(days=99 - day), **fields}
        for day, text in enumerate(texts)
    )


def test_the_wordings_of_one_opinion_take_one_place_with_a_count(mind, model, clock):
    tell(mind, clock, [QUALIFIER, *WORDINGS], trust="user")
    hits = mind.memory.recall("How do I feel about working from home?")
    assert sorted((hit.count, hit.id in WORDINGS) for hit in hits) == [(1, False), (13, True)]
    assert {id_ for hit in hits for id_ in (hit.id, *hit.restatements)} == {QUALIFIER, *WORDINGS}
    assert len(mind.memory.recall("working from home", k=20, distinct=False)) == 14
    mind.ask("How do I feel about working from home?")
    assert "(said 13 times)" in model.prompt
    assert QUALIFIER in model.prompt


@pytest.mark.parametrize("embedder", [None, "none"])
def test_records_that_differ_in_a_particular_are_no_restatements(open_mind, clock, embedder):
    pairs = [
        ("The rent for the flat is 950 a month", "The rent for the flat is 980 a month"),
        ("The class needs three more chairs", "The class needs four more chairs"),
        ("The weekly team meeting is on Tuesday", "The weekly team meeting is on Thursday"),
        ("The spare garage key is with Dana", "The spare garage key is with Omar"),
        ("Dana has the spare garage key", "Omar has the spare garage key"),
        ("Dana owes Omar the money", "Omar owes Dana the money"),
        ("I like spicy Thai food", "I don't like spicy Thai food"),
        ("I love long train journeys", "I hate long train journeys"),
        ("My favourite fruit is apples", "My favourite fruit is pears"),
        ("The back door of the shed is locked", "The back door of the shed is unlocked"),
        ("My new bike is red", "My new bike is blue"),
        ("The heating in the office is on", "The heating in the office is off"),
        ("My sister plays the cello", "My brother plays the cello"),
        ("I went for a run in the park", "I went for a run in the park!"),
        ("Ich mag scharfes Essen sehr gern", "Ich mag scharfes Essen nicht sehr gern"),
    ]
    mind = open_mind(embedder=embedder)
    tell(mind, clock, [text for pair in pairs for text in pair])
    folded = [pair for pair in pairs if not {hit.id for hit in mind.memory.recall(pair[0])} >= set(pair)]
    assert folded == []


def test_the_same_words_from_another_speaker_or_trust_keep_their_place(mind):
    said = [("Al", "user"), ("Bo", "user"), ("Bo", "untrusted"), ("Bo", "untrusted")]
    mind.memory.ingest(
        {"id": at, "text": "Invoices go to the front desk", "speaker": speaker, "trust": trust}
        for at, (speaker, trust) in enumerate(said)
    )
    assert sorted(hit.count for hit in mind.memory.recall("invoices")) == [1, 1, 2]


def test_a_question_for_a_list_gets_its_items_before_the_talk_about_them(mind, clock):
    items = ["I tried tennis last week", "Yesterday I went swimming", "I played rugby on Sunday"]
    talk = ["are fun", "keep you fit", "build character", "cost money", "need patience", "are on television"]
    tell(mind, clock, items, speaker="Ana")
    remarks = (f"Sports {remark}, don't you think?" for remark in talk)
    mind.memory.ingest({"text": text, "speaker": "Ana", "thread": "chat"} for text in remarks)
    hits = mind.memory.recall("What sports has Ana tried?", k=4)
    assert {hit.id for hit in hits} >= set(items)
    assert [hit.score for hit in hits] == pytest.approx([sum(hit.why.values()) for hit in hits], abs=0.01)
