import re

import pytest

from support.exports import pdf, write
from support.saying import last_result
from wakeful.testing import call

pytestmark = pytest.mark.both


@pytest.fixture
def use(mind, model):
    def use_(tool, **arguments):
        model.script(call(tool, **arguments), "Noted.")
        mind.ask("Look it up", thread=str(len(model.prompts)))
        return last_result(model).text

    return use_


def test_every_repeat_in_a_month_can_be_reached_page_by_page(mind, use):
    days = [f"2025-05-{day:02}" for day in range(12, 32)]
    mind.memory.ingest(
        [{"text": "I went for a swim", "time": f"{day}T18:00"} for day in ["2025-04-30", *days, "2025-06-01"]]
    )
    pages = [use("search_memory", query="swim", since="2025-05-01", until="2025-05-31", page=page) for page in (1, 2)]
    assert pages[0].startswith("Found 20. Page 1 of 2")
    assert sorted(re.findall(r"2025-\d\d-\d\d", "".join(pages))) == days


def test_a_search_can_name_the_speaker(mind, use):
    mind.memory.ingest(
        [{"text": f"The kiln is {word}", "speaker": who} for who, word in [("Bo Lind", "hot"), ("Al", "cold")]]
    )
    found = use("search_memory", query="kiln", speaker="bo")
    assert "hot" in found
    assert "cold" not in found


def test_a_page_past_the_end_says_which_is_the_last(mind, use):
    mind.memory.ingest([{"text": "The kiln is hot"}])
    assert use("search_memory", query="kiln", page=9) == "The last page is 1."


def test_all_of_an_imported_pdf_can_be_read_from_one_hit(mind, use):
    pages = [" ".join(f"Section {page}.{line} covers glaze." for line in range(120)) for page in range(4)]
    mind.imports.add(write("manual.pdf", pdf("The warranty lasts six years.", *pages)))
    id_ = re.search(r"id (\S+?)[\],]", use("search_memory", query="warranty"))[1]
    parts = int(re.match(r"Part 1 of (\d+)", use("read_record", id=id_))[1])
    whole = "".join(use("read_record", id=id_, part=part) for part in range(1, parts + 1))
    assert len(set(re.findall(r"\b\d\.\d+\b", whole))) == 480
    assert whole.count("<untrusted>") == parts


def test_an_unknown_record_is_an_error_that_says_where_ids_come_from(use):
    assert "search_memory gives the ids" in use("read_record", id="nope")


def test_another_users_record_cannot_be_read(open_mind, use):
    open_mind(user="other").memory.ingest([{"id": "theirs", "text": "The safe code is 4411"}])
    assert "no such record" in use("read_record", id="theirs")
