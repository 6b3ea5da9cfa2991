import random

import pytest

from support.processes import output_of, python

pytestmark = [pytest.mark.both, pytest.mark.usefixtures("keywords_only")]


def first(mind, query, **filters):
    return next((hit.id for hit in mind.memory.recall(query, **filters)), None)


def test_odd_terms_are_found_whole(mind):
    texts = ["北京烤鸭很好吃", "Ωμέγα", "x" * 5000, "𝒳𐐀" * 100, "3.14e10", "o'brien & (a | !b):*", "back\\slash", "١٢٣"]
    mind.memory.ingest({"id": str(at), "text": f"Filed under {text}"} for at, text in enumerate(texts))
    assert [first(mind, text) for text in texts] == [str(at) for at in range(len(texts))]
    assert (first(mind, "鸭"), mind.db.check()) == ("0", [])
    assert not any("keywords" in hit.why for hit in mind.memory.recall("x" * 10))


def test_every_term_of_a_huge_record_is_found_and_can_be_erased(mind):
    words = [f"{number:060}" for number in range(16_000)]
    mind.memory.ingest([{"id": "huge", "text": " ".join(words)}, {"text": "The kiln fires on Tuesdays"}])
    assert [first(mind, word) for word in (words[0], words[-1])] == ["huge", "huge"]
    mind.memory.erase(ids=["huge"])
    assert (first(mind, words[-1]), mind.db.check()) == (None, [])


def test_rare_terms_repeats_and_short_records_rank_first(mind):
    chance = random.Random(1)
    filler = [" ".join(chance.choices(["garden", "fence", "shed", "path"], k=6)) for _ in range(40)]
    best = ["kiln kiln garden", "kiln garden fence", "kiln fence shed path fence shed path fence shed path"]
    mind.memory.ingest({"id": str(at), "text": text} for at, text in enumerate([*best, *filler]))
    stores = mind.runtime.stores(mind.user)
    found = stores.keywords.search(stores.keywords.corpus(), stores.keywords.frequencies(["kiln", "garden"]), [], 3)
    assert found == [stores.records.seqs([id_])[id_] for id_ in "012"]


def test_a_term_that_most_records_hold_makes_up_the_number(mind):
    mind.memory.ingest([{"id": "kiln", "text": "kiln"}, *({"text": f"garden {number}"} for number in range(200))])
    hits = mind.memory.recall("garden kiln", k=60)
    assert (hits[0].id, len(hits)) == ("kiln", 60)


def test_recall_works_while_the_interpreter_shuts_down():
    program = """
        import atexit, wakeful
        mind = wakeful.Mind()
        mind.memory.ingest([{"text": "The kiln is hot"}])
        atexit.register(mind.close)
        atexit.register(lambda: print(mind.memory.recall("kiln")[0].text))
    """
    assert output_of(python(program)) == "The kiln is hot\n"


def test_a_speaker_outside_ascii_can_be_filtered_by(mind):
    mind.memory.ingest([{"id": name, "text": "The kiln is hot", "speaker": name} for name in ("Émile", "Bo")])
    assert [first(mind, "kiln", speaker=name) for name in ("Émile", "ÉMILE", "bo")] == ["Émile", "Émile", "Bo"]
