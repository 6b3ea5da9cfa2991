import pytest

from support.exports import write

pytestmark = pytest.mark.both
OLD = "speaker,text\nBo,Only in the old\nBo,In both\n"
NEW = "speaker,text\nBo,In both\nAna,Only in the new\n"


@pytest.fixture
def left(stored):
    return lambda: [record.text for record in stored()]


def test_undoing_the_first_keeps_what_a_newer_export_has_too(bring, mind, left):
    first, second = bring("old.csv", OLD).report.id, bring("new.csv", NEW).report.id
    assert sorted((each.records, each.shared) for each in mind.imports.list()) == [(1, 1), (2, 0)]
    preview, receipt = mind.imports.undo(first, dry_run=True), mind.imports.undo(first)
    assert preview.records == receipt.records
    assert "1 record that another import has too." in receipt.unreached
    assert left() == ["In both", "Only in the new"]
    assert [(each.records, each.shared) for each in mind.imports.list()] == [(2, 0)]
    mind.imports.undo(second)
    assert (left(), mind.db.check()) == ([], [])


def test_undoing_the_newer_keeps_what_the_first_brought(bring, mind, left):
    first, second = bring("old.csv", OLD).report.id, bring("new.csv", NEW).report.id
    mind.imports.undo(second)
    assert left() == ["Only in the old", "In both"]
    mind.imports.undo(first)
    assert left() == []


def test_a_record_of_three_imports_stays_until_the_last_is_undone(bring, mind, left):
    ids = [bring(f"{number}.csv", "text\nIn all").report.id for number in range(3)]
    for id_ in ids:
        assert left() == ["In all"]
        mind.imports.undo(id_)
    assert left() == []


def test_a_file_that_was_imported_by_itself_outlives_its_folders_import(bring, mind, left):
    write("in/junk.md", "Junk")
    write("in/kiln.md", "Kiln is hot")
    folder = bring("in").report.id
    bring("in/kiln.md")
    mind.imports.undo(folder)
    assert left() == ["Kiln is hot"]


def test_a_repeat_does_not_stand_in_the_way_of_an_undo(bring, mind, left):
    first = bring("old.csv", OLD).report.id
    assert bring("copy/old.csv", OLD).report.id is None
    mind.imports.undo(first)
    assert left() == []


def test_a_record_does_not_stay_with_more_trust_than_its_other_import_gave_it(bring, mind, left):
    first = bring("old.csv", OLD, trust="user").report.id
    assert f"undo every import that has them ({first})" in bring("new.csv", NEW).warnings
    mind.imports.undo(first)
    assert left() == ["Only in the new"]


def test_erasing_an_import_takes_all_that_it_brought(bring, mind, left):
    first = bring("old.csv", OLD).report.id
    bring("new.csv", NEW)
    mind.memory.erase(imported=first)
    assert (left(), mind.db.check()) == (["Only in the new"], [])


def test_what_is_shared_is_still_so_after_a_dump(bring, mind, open_mind):
    first = bring("old.csv", OLD).report.id
    bring("new.csv", NEW)
    mind.db.dump("all.jsonl")
    other = open_mind(home="other", embedder="none")
    other.db.load("all.jsonl")
    assert len(other.imports.undo(first).records) == 1
