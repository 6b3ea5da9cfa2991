import subprocess
import sys
from datetime import UTC, date, datetime

import pytest
from babel.dates import format_date

from wakeful.cognition.language.date_grammar import GRAMMARS
from wakeful.cognition.language.dates import mentions_time, read_spans, without_dates

WEDNESDAY = datetime(2026, 3, 18, 15, tzinfo=UTC)
LOCALES = [name for grammars in GRAMMARS.values() for grammar in grammars for name in grammar.locales.split()]


def read(text):
    spans = read_spans(text, WEDNESDAY, range(2025, 2026))
    return " ".join(f"{span.start:%Y-%m-%d}/{span.end:%Y-%m-%d}" for span in spans)


@pytest.mark.parametrize(
    "text",
    [
        "что обсуждали в мае",
        "Що було у травні?",
        "Какво стана през май?",
        "Was haben wir im Mai besprochen?",
        "Was stand im Mai über Lord of the Rings da?",
        "¿Qué hablamos en mayo?",
        "¿Qué pasó en Mayo?",
        "la réunion de mai",
        "O que fizemos em maio?",
        "Cosa abbiamo detto a maggio?",
        "Ce am discutat în mai?",
        "Wat bespraken we in mei?",
        "Vad sa vi i maj?",
        "Co ustaliliśmy w maju?",
        "Co bylo v květnu?",
        "co bylo v kvetnu",
        "Što je bilo u svibnju?",
        "Mitä sovimme toukokuussa?",
        "Mi történt májusban?",
        "mayısta ne konuştuk",
        "Mayıs'ta ne konuştuk?",
        "MAYIS AYINDA",
        "Τι είπαμε τον Μάιο;",
        "ΤΟΝ ΜΑΙΟ",
        "Apa yang dibahas bulan Mei?",
        "Chúng ta đã bàn gì vào tháng 5?",
        "ماذا ناقشنا في مايو؟",
        "ماذا حدث بمايو",
        "ماذا حدث في أيار",
        "در ماه مه چه گفتیم؟",
        "על מה דיברנו במאי?",
        "मई में क्या हुआ?",
        "মে মাসে কী হয়েছিল?",
        "เราคุยอะไรกันในเดือนพฤษภาคม",
        "5월에 무슨 얘기를 했지?",
        "５月に何を話しましたか",
        "в мае прошлого года",
        "en mayo del año pasado",
        "geçen yıl mayıs ayında",
        "작년 5월에",
        "昨年の5月に",
    ],
)
def test_may_is_read_as_each_language_inflects_it(text):
    assert read(text) == "2025-05-01/2025-06-01"


@pytest.mark.parametrize("locale", LOCALES)
def test_a_full_date_is_read_as_cldr_writes_it(locale):
    days = [date(2024, month, 13) for month in range(1, 13)]
    assert [read(format_date(day, "long", locale))[:10] for day in days] == [day.isoformat() for day in days]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("5 мая", "2025-05-05/2025-05-06"),
        ("5-го мая 2024 года", "2024-05-05/2024-05-06"),
        ("am 3. August", "2025-08-03/2025-08-04"),
        ("el 3 de Julio", "2025-07-03/2025-07-04"),
        ("le 1er aout", "2025-08-01/2025-08-02"),
        ("3 janv. 2024", "2024-01-03/2024-01-04"),
        ("május 3-án", "2025-05-03/2025-05-04"),
        ("ngày 3 tháng 12 năm 2024", "2024-12-03/2024-12-04"),
        ("٣ مايو ٢٠٢٤", "2024-05-03/2024-05-04"),
        ("३ मई २०२४ को", "2024-05-03/2024-05-04"),
        ("๓ พฤษภาคม ๒๕๖๗", "2024-05-03/2024-05-04"),
        ("في تشرين الأول من عام 1954", "1954-10-01/1954-11-01"),
        ("2012 के मई में", "2012-05-01/2012-06-01"),
        ("2024 yılının mayıs ayında", "2024-05-01/2024-06-01"),
        ("Ocak'ta", "2025-01-01/2025-02-01"),
        ("aralık ayında", "2025-12-01/2026-01-01"),
        ("w lutym", "2025-02-01/2025-03-01"),
        ("w listopadzie", "2025-11-01/2025-12-01"),
        ("u listopadu", "2025-10-01/2025-11-01"),
        ("u oktobru", "2025-10-01/2025-11-01"),
        ("im Mai 3 Termine", "2025-05-01/2025-06-01"),
        ("am 30. Februar", ""),
        ("von Mai bis Juli", "2025-05-01/2025-08-01"),
        ("с мая по июль", "2025-05-01/2025-08-01"),
        ("entre mayo y julio", "2025-05-01/2025-08-01"),
        ("en mayo y julio", "2025-05-01/2025-06-01 2025-07-01/2025-08-01"),
        ("с ноября по февраль", "2025-11-01/2025-12-01 2025-02-01/2025-03-01"),
        ("Что было вчера?", "2026-03-17/2026-03-18"),
        ("Qu’est-ce que j’ai dit hier ?", "2026-03-17/2026-03-18"),
        ("Vad hände igår?", "2026-03-17/2026-03-18"),
        ("vorgestern", "2026-03-16/2026-03-17"),
        ("قبل يومين", "2026-03-16/2026-03-17"),
        ("hace 3 dias", "2026-03-15/2026-03-16"),
        ("3일 전에", "2026-03-15/2026-03-16"),
        ("w zeszlym tygodniu", "2026-03-09/2026-03-16"),
        ("l'any passat", "2025-01-01/2026-01-01"),
        ("3日前に", "2026-03-15/2026-03-16"),
        ("vor einer Woche", "2026-03-09/2026-03-16"),
        ("geçen haftaki toplantı", "2026-03-09/2026-03-16"),
        ("先月の会議", "2026-02-01/2026-03-01"),
        ("3 tháng trước", "2025-12-01/2026-01-01"),
        ("l'année dernière", "2025-01-01/2026-01-01"),
        ("mid-September 2024", "2024-09-11/2024-09-21"),
    ],
)
def test_days_ranges_and_relative_dates_are_read(text, spans):
    assert read(text) == spans


@pytest.mark.parametrize(
    "text",
    [
        "Oui, mais pourquoi ?",
        "A casa fica perto do mar",
        "Non ci sono mai stato",
        "Am vorbit de mai multe ori în mai multe locuri",
        "Co oni mają do powiedzenia? Te 3 mają rację",
        "I like mayo",
        "2 Mars bars, 3 mayo jars",
        "ocakta süt var",
        "bu aralıkta kaç sayı var",
        "Was hat Mai gesagt? Ein Brief von August",
        "la mission sur Mars, la chanson d'Avril",
        "el coche de Julio",
        "O que disse o amigo de Marco no Rio de Janeiro?",
        "Что сказала Марта? Это от Марты",
        "Wer wohnt hier?",
        "Ma che cosa dici?",
        "iar apoi",
        "un libro de Ayer",
        "hace 10.000 años",
        "mỗi tháng 2 lần",
        "من مارس الرياضة؟",
        "오늘날의 기술",
        "3 set, 5 out, 2 pro",
    ],
)
def test_ordinary_words_and_names_are_not_dates(text):
    assert read(text) == ""


def test_a_date_is_taken_out_with_its_preposition():
    assert without_dates("Was war am 3. Mai 2024 los?").split() == ["Was", "war", "los?"]


@pytest.mark.parametrize(("text", "mentions"), [("Котёл чинили в мае", True), ("Котёл чинила Марта", False)])
def test_a_record_mentions_time_in_other_languages(text, mentions):
    assert mentions_time(text) == mentions


def test_only_the_first_dates_of_a_long_list_are_read():
    assert len(read("3. Mai 2024, " * 500).split()) == 20


def test_english_and_chinese_load_no_locale():
    program = (
        "import sys; from wakeful.cognition.language.dates import without_dates;"
        "without_dates('What did Zoë say in May?'); without_dates('五月的APP会议'); sys.exit('babel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    "question", ["что обсуждали в мае", "Was haben wir im Mai besprochen?", "¿Qué hablamos en mayo?"]
)
def test_recall_gives_the_month_that_a_question_names(mind, question):
    notes = ["Обсуждали бюджет", "Wir haben das Budget besprochen", "Hablamos del presupuesto"]
    mind.memory.ingest(
        {"text": note, "time": datetime(2024, month, 15, tzinfo=UTC)} for month in range(2, 10) for note in notes
    )
    assert mind.memory.recall(question, k=1)[0].time.month == 5
