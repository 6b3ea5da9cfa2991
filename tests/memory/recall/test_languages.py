from pathlib import Path

import pytest

from wakeful.cognition.language.words import words
from wakeful.memory.recall import listings, search

OLD_DUMP = Path(__file__).parents[1] / "maintenance/fixtures/format-2.jsonl"
# A query, the record that it should find, and another in the same language.
CASES = [
    ("बहन कहाँ रहती है", "मेरी बहन दिल्ली में रहती है", "मेरा भाई मुंबई गया"),
    ("தங்கை எங்கே", "என் தங்கை சென்னையில் வசிக்கிறாள்", "அப்பா கடைக்கு போனார்"),
    ("น้องสาวอยู่ที่ไหน", "น้องสาวของฉันอยู่ที่เชียงใหม่", "พ่อซื้อรถใหม่เมื่อวาน"),
    ("машина", "Мы купили новую машину", "Мама испекла пирог"),
    ("سيارة", "ذهبنا إلى السوق بالسيارة", "قرأت كتابا جديدا"),
    ("αυτοκίνητο", "Έχασα τα κλειδιά του αυτοκινήτου", "Η γάτα κοιμάται"),
    ("arabanın anahtarı nerede", "Arabamızın anahtarını kaybettim", "Kedim bütün gün uyuyor"),
    ("Wo ist der Schlüssel?", "Ich habe den Haustürschlüssel im Auto gelassen", "Der Hund ist im Garten"),
    ("C#", "I write C# at work", "I write C at work"),
    ("C++", "I write C++ at work", "I write Go at work"),
    ("Will", "I had lunch with Will", "I will have lunch"),
    ("What did An say?", "An is moving to Hue", "An apple fell"),
]


def ids(mind, query, **options):
    return [hit.id for hit in mind.memory.recall(query, **options)]


@pytest.mark.parametrize("text", ["मेरी बहन दिल्ली में रहती है", "என் தங்கை சென்னையில்"])
def test_vowel_marks_stay_inside_their_words(text):
    assert words(text) == text.split()


@pytest.mark.both
@pytest.mark.parametrize("embedder", [None, "none"])
def test_keywords_work_in_every_script(open_mind, embedder):
    mind = open_mind(embedder=embedder)
    mind.memory.ingest({"id": text, "text": text, "thread": text} for _, *texts in CASES for text in texts)
    best = [mind.memory.recall(query)[0] for query, *_ in CASES]
    assert [hit.id for hit in best] == [wanted for _, wanted, _ in CASES]
    assert [hit.id for hit in best if not hit.is_a_match] == []
    mind.memory.erase(ids=[wanted for _, wanted, _ in CASES])
    assert mind.db.check() == []


@pytest.mark.parametrize(
    ("query", "in_may", "in_june"),
    [
        ("что обсуждали в мае", "Купили новый диван", "Обсуждали бюджет на майку"),
        ("Was haben wir im Mai besprochen?", "Neues Sofa gekauft", "Wir haben das Budget besprochen"),
        ("¿De qué hablamos en mayo?", "Compramos un sofá", "Hablamos del presupuesto mayor"),
    ],
)
def test_a_question_about_a_month_gets_that_month_s_records_first(mind, query, in_may, in_june):
    mind.memory.ingest([{"text": in_may, "time": "2025-05-12"}, {"text": in_june, "time": "2025-06-25"}])
    assert mind.memory.recall(query)[0].text == in_may


def test_a_small_word_that_is_english_too_does_not_outrank_a_date(mind):
    bike = {"text": "Ich habe ein neues Fahrrad gekauft", "time": "2026-01-04T12:00"}
    mind.memory.ingest([{"text": "Der Zahnarzttermin war schmerzhaft", "time": "2025-11-05"}, bike])
    assert mind.memory.recall("Was war gestern?")[0].text == bike["text"]


def test_fragments_that_are_shared_by_chance_are_no_match(open_mind):
    mind = open_mind(embedder="none")
    mind.memory.ingest([{"text": "Мы купили новую машину"}])
    assert ids(mind, "Когда приедут родители?") == []


def test_a_language_that_the_embedder_cannot_read_is_told_once(open_mind):
    mind = open_mind()
    assert mind.ask("The puppy chewed the couch, said Herr Müller").warnings == []
    (warning,) = mind.ask("Was hat der Hund zerkaut?").warnings
    assert "WAKEFUL_EMBEDDER=multilingual" in warning
    mind.close()
    again = open_mind()
    assert again.ask("Что погрыз щенок?").warnings == []
    assert again.memory.recall("Was hat der Hund zerkaut?")
    assert again.memory.warning is None


def test_the_multilingual_embedder_needs_no_such_notice(multilingual, open_mind):
    assert open_mind(embedder="multilingual").ask("Was hat der Hund zerkaut?").warnings == []


def test_an_english_embedder_has_no_say_among_records_in_another_language(mind):
    mind.memory.ingest([{"text": "Der Hund hat das Sofa zerkaut"}, {"text": "Die Rechnung ist noch nicht bezahlt"}])
    assert "meaning" not in mind.memory.recall("Was hat der Hund zerkaut?")[0].why


@pytest.mark.both
def test_an_older_home_is_listed_again_while_it_is_searched(open_mind, monkeypatch):
    for module in (listings, search):
        monkeypatch.setattr(module, "UPDATE_BATCH", 1)
    mind = open_mind(embedder="none")
    mind.db.load(OLD_DUMP)
    outdated = mind.runtime.stores(mind.user).listings.outdated
    assert ids(mind, "दिल्ली") == ["hindi"]
    assert len(outdated(9)) == 3
    assert mind.db.check() == []
    mind.sleep()
    assert outdated(9) == []
    assert [ids(mind, query)[0] for query in ("машина", "C#", "C++")] == ["russian", "sharp", "plus"]
    assert "Dana Reyes" in [one.name for one in mind.entities.neighbours("Acme")]
    assert mind.db.check() == []
