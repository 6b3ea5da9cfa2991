import os
import shutil

import pytest

from support.exports import NOON, write, zipped

TUESDAYS, FRIDAYS, SUNDAYS = (f"The kiln in the old barn fires on {day}" for day in ("Tuesdays", "Fridays", "Sundays"))


@pytest.fixture
def current(mind):
    return lambda: sorted(hit.text for hit in mind.memory.recall("kiln", k=20) if not hit.superseded)


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_note_has_its_title_properties_and_tags(bring, save):
    brought = bring(
        "Glazes.md", save("---\nDate: 2024-03-01\nshelf: [top, left]\ntags: clay, heat\n---\nUse less tin\n")
    )
    assert brought.said == [(None, "Glazes\n\nUse less tin\n\nshelf: top, left\n\n#clay #heat", "user")]
    assert brought.times == ["2024-03-01 00:00"]


def test_broken_front_matter_loses_nothing(bring):
    note = "---\ntitle: Kiln: [a plan\ndate: 2024-03-01\n---\nUse less tin"
    brought = bring("Glazes.md", note)
    assert (brought.texts, brought.times) == ([f"Glazes\n\n{note}"], ["2024-03-01 00:00"])


def test_the_date_comes_from_front_matter_then_the_name_then_the_file(bring):
    write("vault/2020-01-01.md", "---\ncreated: 4 May 2021 10:30\n---\nOne")
    write("vault/2022-02-02 fair.md", "---\ndate: '{{date}}'\n---\nTwo")
    os.utime(write("vault/three.txt", "Three"), (NOON, NOON))
    assert bring("vault").times == ["2021-05-04 10:30", "2022-02-02 00:00", "2024-03-01 12:00"]


def test_a_date_that_could_be_either_way_asks_for_the_order(bring):
    assert "date_order=" in bring("01-02-2024.md", "Fired").skips["01-02-2024.md"]
    assert bring("01-02-2024.md", date_order="mdy").times == ["2024-01-02 00:00"]


def test_comments_and_obsidians_own_files_are_left_out(bring):
    write("vault/.obsidian/snippets/a.md", "Settings")
    write("vault/kiln.md", "Kiln %%my\nsecret%%is hot `%%a%%`\n```\n%%time\n```\n```\n%%bash\n```")
    brought = bring("vault")
    assert brought.texts == ["Kiln is hot `%%a%%`\n```\n%%time\n```\n```\n%%bash\n```"]
    assert brought.skips["vault/.obsidian"] == "it is hidden"
    assert "%% marks" in brought.skips["vault/kiln.md"]


def test_links_and_tags_outside_code_name_entities(bring, mind):
    bring("Kiln.md", "Ask about the [[plans/work|job]] #today\n```\n[[help]] #week\n```")
    names = {one.name for one in mind.entities.neighbours("Kiln")}
    assert names >= {"work", "today"}
    assert not names & {"help", "week"}


def test_an_edit_supersedes_the_old_text_and_so_does_going_back(bring, mind, current):
    for text in (TUESDAYS, "No kiln now", TUESDAYS, "No kiln now"):
        assert bring("kiln.md", text).report.added == 1
        assert current() == [text]
    assert bring("kiln.md").report.already_there == 1
    assert (TUESDAYS, True) in [(hit.text, hit.superseded) for hit in mind.memory.recall("kiln Tuesdays")]


def test_a_note_is_followed_when_its_folder_moves(bring, current):
    write("vault/studio/kiln.md", TUESDAYS)
    bring("vault")
    shutil.move("vault", "elsewhere")
    assert bring("elsewhere").report.already_there == bring("elsewhere/studio/kiln.md").report.already_there == 1
    write("elsewhere/studio/kiln.md", FRIDAYS)
    bring("elsewhere")
    assert current() == [FRIDAYS]


def test_notes_that_only_share_a_name_do_not_supersede_each_other(bring, current):
    write("vault/a/kiln.md", TUESDAYS)
    write("vault/b/kiln.md", FRIDAYS)
    write("work/kiln.md", "Sell the kiln")
    bring("vault")
    bring("work")
    assert current() == ["Sell the kiln", FRIDAYS, TUESDAYS]


def test_taking_back_an_edit_leaves_the_newest_text_that_remains(bring, mind, current):
    _, second, third = (bring("kiln.md", text).report.id for text in (TUESDAYS, FRIDAYS, SUNDAYS))
    mind.imports.undo(second)
    assert current() == [SUNDAYS]
    mind.imports.undo(third)
    assert current() == [TUESDAYS]


def test_a_note_over_the_size_limit_is_split_and_superseded_whole(bring, current):
    text = "\n\n".join(f"kiln {number} {'-' * 50_000}" for number in range(24))
    assert "".join(bring("kiln.txt", text).texts) == text
    bring("kiln.txt", TUESDAYS)
    assert current() == [TUESDAYS]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_read_once_it_is_named(bring, encoding):
    assert "encoding=" in bring("café.txt", "Café at ten".encode(encoding)).skips["café.txt"]
    assert bring("café.txt", encoding=encoding).texts == ["Café at ten"]


def test_a_clipped_web_page_is_not_the_users_word(bring):
    (record,) = bring("Offer.md", '---\nsource: "https://example.org"\ntags:\n  - "clippings"\n---\nBuy now').records
    assert record.trust == "untrusted"


@pytest.mark.parametrize("runs", [[["a/README.md", "b/README.md"]], [["a/README.md"], ["b/README.md"]], [["a"], ["b"]]])
def test_two_files_of_one_name_are_two_notes_however_they_are_given(mind, current, runs):
    write("a/README.md", TUESDAYS)
    write("b/README.md", FRIDAYS)
    for paths in runs:
        mind.imports.add(*paths)
    assert current() == [f"README\n\n{text}" for text in (FRIDAYS, TUESDAYS)]
    write("a/README.md", "Sold the kiln")
    mind.imports.add("a/README.md")
    assert current() == [f"README\n\n{text}" for text in ("Sold the kiln", FRIDAYS)]


def test_a_note_in_a_newer_zip_supersedes_the_old_one_and_says_so(bring, current):
    bring("may.zip", zipped({"kiln.md": TUESDAYS}))
    assert "newer version of may.zip/kiln.md" in bring("june.zip", zipped({"kiln.md": FRIDAYS})).warnings
    assert current() == [FRIDAYS]


def test_dates_in_the_front_matter_that_do_not_date_the_note_are_kept(bring):
    assert bring("1.md", "---\ndate: spring\ncreated: 2024-03-01\n---\nFired").texts == ["Fired\n\ndate: spring"]


def test_a_comment_does_not_reach_into_code(bring):
    note = "Rent is up 5%% this year\n\n```\n%%time\n```"
    assert bring("1.md", note).texts == [note]


def test_a_note_whose_folders_name_was_erased_still_gets_its_new_version(mind, tmp_path):
    (note := tmp_path / "notes/zorblax/rent.md").parent.mkdir(parents=True)
    note.write_text("The rent is 900 euros.")
    mind.imports.add(tmp_path / "notes")
    mind.memory.erase("zorblax")
    note.write_text("The rent is 950 euros.")
    mind.imports.add(tmp_path / "notes")
    assert {"950" in hit.text: hit.superseded for hit in mind.memory.recall("rent")} == {True: False, False: True}
