import os
from pathlib import Path

import pytest

from support.exports import write, zipped
from support.processes import output_of, python
from wakeful import InvalidInput


def test_a_folder_is_walked_and_every_file_is_accounted_for(bring, mind, tmp_path):
    write("a/kiln.md", "Kiln is hot")
    write("a/photo.jpg", b"\xff\xd8")
    write("a/empty.md", "")
    write("a/cut.zip", zipped({"a.md": "Lost"})[:30])
    os.mkfifo("a/pipe.txt")
    Path("a/loop").symlink_to(tmp_path)
    brought = bring(".")
    assert brought.texts == ["Kiln is hot"]
    skipped = {path.removeprefix(f"{tmp_path.name}/") for path in brought.skips}
    assert skipped == {"a/photo.jpg", "a/empty.md", "a/cut.zip", "a/pipe.txt", "a/loop", mind.home.name}


def test_a_missing_path_among_others_is_reported(mind):
    report = mind.imports.add("gone.md", write("kiln.md", "Kiln is hot"))
    assert (report.added, report.files[0].skipped[0].reason) == (1, "there is no such file or folder")


def test_a_name_that_begins_with_a_tilde_need_not_be_a_home(mind):
    assert mind.imports.add(write("~kiln-notes.md", "Kiln is hot")).added == 1


def test_an_archive_writes_nothing_whatever_its_names_are(bring, tmp_path):
    names = "../../out.md", f"{tmp_path}/abs.md", "dir\\win.md", "__MACOSX/._out.md"
    brought = bring("in/deep/a.zip", zipped(dict.fromkeys(names, "Kiln")))
    assert (brought.report.added, brought.skips) == (3, {"a.zip/__MACOSX": "it is hidden"})
    assert list(tmp_path.rglob("*.md")) == []


def test_archives_are_read_three_deep(bring):
    packed = zipped({"level4.md": "level4"})
    for level in ("level3", "level2", "level1"):
        packed = zipped({f"{level}.md": level, "z.zip": packed})
    brought = bring("a.zip", packed)
    assert brought.texts == ["level1", "level2", "level3"]
    assert "3 deep" in brought.skips["a.zip/z.zip/z.zip/z.zip"]


def test_what_unpacks_to_far_more_than_its_size_is_refused_even_in_parts(bring):
    half = zipped({"zeros.bin": bytes(60_000_000)})
    brought = bring("a.zip", zipped({"1.zip": half, "2.zip": half, "kiln.md": "Kiln is hot"}))
    assert "over the limit of 200 times its size" in brought.skips["a.zip/2.zip"]
    assert brought.texts == ["Kiln is hot"]


def test_a_note_too_large_to_hold_is_refused_unread(bring):
    os.truncate(write("huge.md", "Kiln"), 300_000_000)
    assert "256 MB" in bring("huge.md").skips["huge.md"]


def test_a_damaged_member_does_not_stop_the_others(bring):
    packed = bytearray(zipped({"a.txt": "Lost " * 50, "b.md": "b is kept"}))
    packed[36:40] = b"\xff" * 4
    brought = bring("a.zip", bytes(packed))
    assert (brought.texts, list(brought.skips)) == (["b is kept"], ["a.zip/a.txt"])


def test_a_format_can_be_named_for_a_file_that_does_not_show_it(bring):
    assert 'format="notes" or "csv"' in bring("export.dat", "text\nHot").skips["export.dat"]
    assert bring("export.dat", format="csv").texts == ["Hot"]


def test_importing_attaching_or_loading_the_store_loses_no_later_write(open_mind, home):
    """Reading the store as a file would drop SQLite's locks on it, and the next program to close it deletes its log."""
    mind = open_mind(embedder="none")

    def in_another_program():
        code = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); print(*db.execute(sys.argv[2])); db.close()"
        return output_of(python(code, str(home / "mind.db"), "SELECT id FROM records")).strip()

    mind.imports.add(home, home / "mind.db")
    with pytest.raises(InvalidInput, match="a mind's database"):
        mind.ask("What is this?", attachments=[home / "mind.db"])
    with pytest.raises(InvalidInput, match="not a dump"):
        mind.db.load(home / "mind.db")
    in_another_program()
    mind.memory.ingest([{"id": "kiln", "text": "Kiln is hot"}])
    assert in_another_program() == "('kiln',)"
