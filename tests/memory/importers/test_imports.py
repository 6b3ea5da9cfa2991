import pytest

from support.exports import write
from wakeful import InvalidInput, NotFound

LOG = "speaker,thread,text\nBo,main,The kiln fires on Tuesdays\nAna,main,The wheel is broken\nassistant,main,Noted it\n"


def counts(report):
    return report.added, report.already_there, report.erased_before


def test_a_dry_run_reports_what_the_import_then_does_and_stores_nothing(bring, mind):
    write("in/log.csv", LOG)
    write("in/same.csv", LOG)
    rehearsed = bring("in", dry_run=True)
    assert (rehearsed.records, rehearsed.report.id, mind.imports.list()) == ([], None, [])
    assert rehearsed.report.files == bring("in").report.files
    assert counts(rehearsed.report) == (3, 3, 0)


def test_an_import_is_listed_and_a_repeat_is_not(bring, mind, model, tmp_path):
    first, again = bring("log.csv", LOG).report, bring("log.csv").report
    (listed,) = mind.imports.list()
    assert (listed.id, listed.records, listed.finished, listed.paths) == (
        first.id,
        3,
        True,
        [str(tmp_path / "log.csv")],
    )
    assert (again.id, counts(again), model.prompts) == (None, (0, 3, 0), [])


@pytest.mark.parametrize(
    ("options", "trusts"),
    [
        ({}, ["untrusted", "untrusted", "agent"]),
        ({"trust": "user"}, ["user", "user", "agent"]),
        ({"trust": "untrusted", "me": "Ana"}, ["untrusted", "user", "untrusted"]),
    ],
)
def test_me_and_trust_say_whose_word_it_is(bring, options, trusts):
    assert [record.trust for record in bring("log.csv", LOG, **options).records] == trusts


def test_forgetting_to_say_who_one_is_gets_a_warning_and_so_does_saying_it_too_late(bring):
    assert 'undo the import, and import it with me="Bo" or "Ana"' in bring("log.csv", LOG).report.warnings[0]
    late = bring("log.csv", me="Ana")
    assert late.records[1].trust == "untrusted"
    assert "another trust: 1." in late.report.warnings[0]


def test_an_imported_thread_is_apart_from_a_live_one_of_the_same_name(bring, mind):
    bring("log.csv", LOG)
    assert mind.memory.history("main") == mind.memory.recall("kiln", thread="main") == []


def test_a_time_without_a_zone_is_in_the_users(open_mind):
    mind = open_mind(embedder="none", timezone="Asia/Tokyo")
    mind.imports.add(write("log.csv", "time,text\n2024-03-01 09:00,Kiln is hot"))
    assert mind.memory.recall("kiln")[0].time.isoformat() == "2024-03-01T09:00:00+09:00"


def test_undo_takes_back_one_import_which_can_then_come_again(bring, mind, stored):
    bring("pots.md", "Pots are dry")
    id_ = bring("log.csv", LOG).report.id
    with pytest.raises(NotFound):
        mind.for_user("bo").imports.undo(id_)
    assert len(mind.imports.undo(id_).records) == 3
    assert ([record.text for record in stored()], len(mind.imports.list())) == (["Pots are dry"], 1)
    assert counts(bring("log.csv").report) == (3, 0, 0)


def test_what_was_erased_does_not_come_back(bring, mind):
    write("in/log.csv", LOG)
    write("in/note.md", "Tuesdays are for firing")
    bring("in")
    mind.memory.erase(text="Tuesdays")
    assert counts(bring("in").report) == (0, 2, 2)


def test_an_interrupted_import_goes_on_under_its_id(bring, mind, stored):
    def interrupt(_):
        if stored():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bring("log.csv", "text\n" + "Same again\n" * 1200, progress=interrupt)
    (stopped,) = mind.imports.list()
    assert (stopped.finished, stopped.records) == (False, 200)
    report = bring("log.csv").report
    assert (report.id, counts(report)) == (stopped.id, (1000, 200, 0))
    mind.imports.undo(report.id)
    assert stored() == []


def test_keywords_find_a_record_before_it_is_embedded_and_meaning_after(open_mind):
    mind, heard, early = open_mind(), [], []

    def listen(progress):
        heard.append(progress)
        if progress.stage == "embedding" and not early:
            early.extend([mind.memory.recall("puppy")[0].text, mind.memory.warning])

    rows = "".join(f"Invoice {number}\n" for number in range(400))
    report = mind.imports.add(write("log.csv", f"text\n{rows}My puppy is ill"), progress=listen)
    assert early[0] == "My puppy is ill"
    assert "still to be embedded" in early[1]
    assert (heard[0].stage, heard[-1].stage, heard[-1].done, report.warnings) == ("storing", "embedding", 401, [])
    assert (mind.memory.recall("sick dog")[0].text, mind.memory.warning) == ("My puppy is ill", None)


@pytest.mark.parametrize("options", [{"trust": "all"}, {"format": "x"}, {"encoding": "x"}, {"date_order": "ydm"}])
def test_an_option_that_cannot_be_used_is_named(bring, options):
    with pytest.raises(InvalidInput, match=next(iter(options))):
        bring("log.csv", LOG, **options)
