import psutil
import pytest

from support.processes import wait_for
from support.saying import last_result
from wakeful.testing import call


@pytest.fixture
def use(open_mind, model, config):
    config.write_text("[programs]\nshell = true\npython = true")

    def use(tool, user="default", timeout=60, **arguments):
        model.script(call(tool, **arguments), "Done.")
        open_mind(user=user, embedder="none", acting={"timeout": timeout, "predict": False}).ask("Go")
        return last_result(model).text

    return use


def test_programs_run_in_the_working_folder_without_our_secrets(use, home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hush")
    monkeypatch.setenv("WAKEFUL_API_KEY", "hush")
    output = use("run_shell", command="pwd; env; echo 7 > seven")
    assert output.startswith(str(home / "work/default"))
    assert "hush" not in output
    assert use("run_python", code="print(int(open('seven').read()) * 6, 'é')") == "42 é"


def test_a_failing_program_shows_its_error_and_exit_code(use):
    assert use("run_shell", command="echo oops >&2; cat; exit 3") == "oops\n[exit code 3]"


def test_the_whole_process_group_dies_at_the_timeout(use):
    output = use("run_shell", timeout=2, command="sleep 600 & echo $!; wait")
    child, ending = output.splitlines()
    assert ending == "[killed after 2 s]"
    wait_for(lambda: not psutil.pid_exists(int(child)) or psutil.Process(int(child)).status() == psutil.STATUS_ZOMBIE)


def test_endless_output_is_cut_off(use):
    output = use("run_shell", command="yes")
    assert output.endswith("[killed after 1 MB of output]")
    assert len(output) < 10_000


def test_notes_are_written_added_to_listed_and_kept_apart_by_user(use, home):
    use("write_note", name="Shopping list", text="figs")
    use("write_note", name="Shopping list.md", text="plums", append=True)
    assert (
        use("read_note", name="Shopping list") == (home / "notes/default/Shopping list.md").read_text() == "figs\nplums"
    )
    assert use("read_note") == "Notes: Shopping list"
    assert use("read_note", user="../default", name="Shopping list") == "There is no such note. Notes: none"


@pytest.mark.parametrize("name", ["../../config", "/tmp/note", "a/b", ".hidden", "link"])
def test_a_note_cannot_leave_its_folder(use, home, config, name):
    (home / "notes/default").mkdir(parents=True)
    (home / "notes/default/link.md").symlink_to(config)
    assert use("write_note", name=name, text="x") != "Saved."
    assert "shell" not in use("read_note", name=name)
    assert config.read_text().startswith("[programs]")
