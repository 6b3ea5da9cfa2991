import json
import re
import signal

import pytest

from support.exports import write
from support.processes import wakeful
from support.terminal import Terminal
from wakeful.memory.importers.formats import formats

CHAT = "13/03/2024, 18:30 - Bo: Kiln is hot\n13/03/2024, 18:31 - Bo: <Media omitted>\n31/02/2024, 18:32 - Ana: Fine\n"


@pytest.fixture
def keywords_only(monkeypatch):
    monkeypatch.setenv("WAKEFUL_EMBEDDER", "none")


@pytest.mark.usefixtures("keywords_only")
def test_an_import_says_what_it_did_and_how_to_take_it_back():
    done = wakeful("import", write("chat.txt", CHAT), "--me", "Bo", "--me", "Cy")
    assert done.returncode == 0
    assert "Added: 1. Already there: 0. Skipped: 2." in done.stdout
    assert 'chat.txt, line 3: "31/02/2024, 18:32" is not a date' in done.stdout
    assert 'Nothing was written by "Cy"' in done.stderr
    id_ = done.stdout.split()[-1]
    assert id_ in wakeful("import", "--list").stdout
    assert json.loads(wakeful("import", "--undo", id_, "--json").stdout)["counts"]["record"] == 1


@pytest.mark.usefixtures("keywords_only")
def test_reading_nothing_is_a_failure():
    done = wakeful("import", write("cut.pdf", "%PDF-1.7"), "--json", "--dry-run")
    assert (done.returncode, done.stderr) == (1, "Error: Nothing could be read.\n")
    assert json.loads(done.stdout)["files"][0]["skipped"][0]["faulty"]


@pytest.mark.usefixtures("keywords_only")
def test_the_report_begins_with_the_failures_and_advises_in_flags():
    for number in range(20):
        write(f"in/{number}.csv", f"date,text\n2024-03-01,Hot {number}\n2024-13-{number + 10},Cold")
    write("in/z.txt", "01/02/2024, 18:30 - Bo: Hot")
    lines = " ".join(wakeful("import", "in").stdout.split())
    assert lines.startswith("Could not be read: in/z.txt: the file does not show")
    assert "import it with --date-order dmy or mdy" in lines
    assert "and 5 more reasons" in lines


def test_ctrl_c_keeps_what_was_stored_and_says_how_to_go_on(open_mind):
    rows = "".join(f"Invoice {number} is paid\n" for number in range(3000))
    with Terminal("import", write("log.csv", f"text\n{rows}")) as terminal:
        terminal.expect("Embedding")
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("run the same command to go on")
        assert terminal.process.wait() == 130
    (stopped,) = open_mind().imports.list()
    assert (stopped.records, stopped.finished) == (3000, False)


def test_the_help_names_every_format():
    assert set(formats()) <= set(re.findall(r"\w+", wakeful("import", "--help").stdout))
