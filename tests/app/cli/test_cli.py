import json
import os
import signal
import subprocess

import pytest

import wakeful as package
from support.openai_server import HANG, Fail, Say
from support.pictures import encoded, picture
from support.processes import BIN, output_of, python, wakeful
from support.saying import distilling, fact
from support.terminal import Terminal
from wakeful.testing import call


@pytest.fixture
def served(server, monkeypatch):
    monkeypatch.setenv("WAKEFUL_MODEL", "openai:local")
    monkeypatch.setenv("WAKEFUL_BASE_URL", server.url)
    return server


def assert_one_line_of_error(done, cause):
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_what_one_process_is_told_the_next_can_show():
    assert (
        wakeful("chat", piped="\ufeffMy dog is called [bold]Biscuit\x1b[2J\r\n\r\nThe van takes diesel\r\n").returncode
        == 0
    )
    asked = wakeful("ask", "--thread", "other", "--trace", piped="What is my dog called?\n").stdout
    assert "“My dog is called [bold]Biscuit\ufffd[2J”" in asked
    assert "sense → appraise → attend → act → validate → consolidate" in asked
    assert "recalled record" in asked
    assert "Draft 1: nothing to check" in asked
    assert json.loads(wakeful("recall", "diesel", "--json").stdout)[0]["text"] == "The van takes diesel"
    assert "keywords +" in wakeful("recall", "diesel", "--why").stdout
    assert len(json.loads(wakeful("history", "--json").stdout)) == 4
    assert json.loads(wakeful("trace", "--json").stdout)["thread"] == "other"


def test_rules_are_added_listed_and_removed(tmp_path):
    (tmp_path / "schema.json").write_text('{"type": "object"}', encoding="utf-16")
    rule = json.loads(wakeful("rules", "add", "An object", "--schema", "schema.json", "--json").stdout)
    assert "unchecked" in wakeful("rules", "add", "Be", "warm").stdout
    wakeful("rules", "remove", rule["id"])
    assert [rule["text"] for rule in json.loads(wakeful("rules", "--json").stdout)] == ["Be warm"]


def test_a_schema_that_is_nested_too_deep_gets_one_clear_line(tmp_path):
    (tmp_path / "deep.json").write_text("[" * 100_000)
    assert_one_line_of_error(wakeful("rules", "add", "x", "--schema", "deep.json"), "Cannot use that schema")


def test_facts_are_set_shown_as_of_a_date_and_undone():
    for room, since in [("Alder", "2025-01-01"), ("Birch", "2025-03-01")]:
        wakeful("facts", "stand-up", "room", "--set", room, "--since", since)
    assert "Alder  2025-01-01 to 2025-03-01" in wakeful("facts", "--history").stdout
    assert [fact["value"] for fact in json.loads(wakeful("facts", "--as-of", "2025-02-01", "--json").stdout)] == [
        "Alder"
    ]
    assert "Alder  since 2025-01-01" in wakeful("facts", "stand-up", "room", "--undo").stdout


def test_sleep_reports_what_it_learned(served):
    skill = {"name": "Fire the kiln", "steps": ["Load it"], "quote": "kiln"}
    served.steps = [Say("Noted."), Say(distilling(fact("kiln", "fires on", "Tuesdays", "on Tuesdays"), skills=[skill]))]
    wakeful("ask", "The kiln fires on Tuesdays")
    assert "Learned:\n  kiln, fires on: Tuesdays\n  skill: Fire the kiln" in wakeful("sleep").stdout
    assert wakeful("skills").stdout.startswith("# Fire the kiln\n\n1. Load it")


@pytest.mark.parametrize(
    ("arguments", "piped", "cause"),
    [
        (["ask", " "], "", "empty"),
        (["ask"], "x" * 1_000_001, "1 MB"),
        (["ask"], "héllo".encode("utf-16"), "not UTF-8"),
        (["--home", "/dev/null/home", "ask", "Hi"], "", "Cannot write to the home"),
        (["trace", "nope"], "", "no trace of episode nope"),
        (["recall", "van", "--since", "1/2/24"], "", "Write 2026-03-01"),
        (["rules", "add", "x", "--match", "(", "--schema", "any.json"], "", "Cannot use that pattern"),
        (["rules", "add", "x", "--match", "("], "", "not a regular expression"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_bad_input_gets_one_clear_line(arguments, piped, cause):
    assert_one_line_of_error(wakeful(*arguments, piped=piped), cause)


def test_ask_attaches_files_and_names_one_that_is_missing(served, tmp_path):
    (tmp_path / "vet.txt").write_text("The vet is on 3 May.")
    assert wakeful("ask", "--attach", picture("cat.png").name, "--attach", "vet.txt", "Who?").stdout == "Hello.\n"
    sent = json.dumps(served.requests[0]["messages"])
    assert f"data:image/png;base64,{encoded('cat.png')}" in sent
    assert "The vet is on 3 May." in sent
    assert_one_line_of_error(wakeful("ask", "--attach", "dog.png", "Who?"), "dog.png")


def test_a_failed_turn_is_finished_by_its_episode_alone(served):
    served.steps = [Fail(401), Say("Hello.")]
    assert_one_line_of_error(wakeful("ask", "Hi", "-t", "other", "--episode", "e1"), "wakeful ask --episode e1")
    assert wakeful("ask", "--episode", "e1").stdout == "Hello.\n"


def test_ctrl_c_ends_ask_without_a_traceback(served):
    served.steps = [HANG]
    process = subprocess.Popen([BIN / "wakeful", "ask", "The code is 4411"], stderr=subprocess.PIPE, text=True)
    served.asked.wait(120)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == 130
    assert "4411" in wakeful("history").stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_chat_in_a_terminal_shows_only_checked_text_and_survives_ctrl_c(served):
    served.steps = [Say("- one\n- two"), Say("One and two."), HANG, Say("Finished now.")]
    with Terminal("chat") as terminal:
        terminal.answer("you>", "Count. Never use bullet points.\n")
        assert "- one" not in terminal.expect("One and two.")
        terminal.expect("New rule: Never use bullet points.")
        served.asked.clear()
        terminal.answer("you>", "Go on\n")
        served.asked.wait(120)
        terminal.process.send_signal(signal.SIGINT)
        terminal.answer("you>", "/retry\n")
        terminal.expect("Finished now.")
        terminal.answer("you>", "\x04")
        assert terminal.process.wait(120) == 0


def test_version_and_help_load_nothing_heavy():
    assert wakeful("--version").stdout == f"wakeful {package.__version__}\n"
    code = "import sys, wakeful, wakeful.app.cli; print(*sys.modules)"
    assert not {"langgraph", "chromadb", "sqlalchemy", "pydantic"} & set(output_of(python(code)).split())


def test_every_public_name_can_be_imported():
    assert all(getattr(package, name) for name in package.__all__)


def test_tools_are_denied_and_allowed_but_the_shell_cannot_be(config):
    def allowed():
        return {tool["name"] for tool in json.loads(wakeful("tools", "--json").stdout) if tool["allowed"]}

    wakeful("tools", "deny", "web_*")
    assert "web_fetch" not in allowed()
    assert_one_line_of_error(wakeful("tools", "allow", "web_fetch"), "wider pattern")
    wakeful("tools", "allow", "web_*")
    assert "web_fetch" in allowed()
    assert_one_line_of_error(wakeful("tools", "allow", "run_shell"), "[programs]")


def test_an_approval_is_answered_from_another_process(note_needs_approval):
    assert 'text: "figs"' in wakeful("chat", piped="Note it\n").stdout
    (waiting,) = json.loads(wakeful("approvals", "--json").stdout)
    assert not note_needs_approval.exists()
    assert wakeful("approvals", "approve", waiting["id"]).stdout == "Saved it.\n"
    assert note_needs_approval.read_text() == "figs"
    assert "write_note" in wakeful("actions").stdout


def test_an_approval_is_answered_in_chat(note_needs_approval):
    with Terminal("chat") as terminal:
        terminal.answer("you>", "Note it\n")
        terminal.answer("[y/N]", "y\n")
        terminal.expect("Saved it.")
    assert note_needs_approval.read_text() == "figs"


def test_a_programs_call_is_approved_here_and_run_there(open_mind, make_sender, model, sent):
    model.script(call("send", to="bo"), "Done.")
    mind = open_mind(tools=[make_sender(approval=True)])
    waiting = mind.ask("Greet Bo")
    assert "asks again" in wakeful("approvals", "approve", waiting.approval.id).stdout
    assert (mind.ask("Greet Bo", episode=waiting.episode).text, sent) == ("Done.", ["bo"])


def test_reminders_goals_and_status_are_steered_from_the_command_line(open_mind):
    assert (
        json.loads(wakeful("remind", "me", "to mail bo@example.org in 2 hours", "--json").stdout)[0]["text"]
        == "mail bo@example.org"
    )
    assert_one_line_of_error(wakeful("remind", "Call Bo", "--at", "yesterday"), "in the past")
    assert "No reminders" in wakeful("remind", "--cancel", "r1").stdout
    open_mind().timers.add("Long overdue", "in 5 minutes")
    assert "Reminder (late): Long overdue" in wakeful("tick", "-n", "2").stdout
    assert "adopted" in wakeful("influence", "goal", "Learn", "Dutch").stdout
    wakeful("pause")
    status = json.loads(wakeful("status", "--json").stdout)
    assert (status["paused"], status["goals"], status["unseen_notices"]) == (True, 1, 1)
    assert ["Long overdue" in wakeful("inbox").stdout for _ in range(2)] == [True, False]


def test_a_job_is_set_changed_and_run_from_the_command_line(keywords_only):
    assert "needs a model" in wakeful("remind", "--run", "Brief me", "--rrule", "FREQ=DAILY").stderr
    assert "every day at 08:00" in wakeful("timers", "edit", "r1", "--at", "8am").stdout
    assert "Brief me (job): paused" in wakeful("timers", "pause", "r1").stdout
    assert "did not run" in wakeful("timers", "run", "r1").stdout


def test_tasks_are_kept_from_the_command_line(mind):
    mind.tasks.add("Buy milk", "2020-01-03")
    assert wakeful("tasks", "add", "pay the rent by 2030-01-05").stdout == "t2 pay the rent (due Sat 2030-01-05)\n"
    assert json.loads(wakeful("tasks", "--json", "done", "t2").stdout)["status"] == "done"
    assert wakeful("tasks").stdout.splitlines()[1:] == ["t1  overdue  Fri 2020-01-03  Buy milk"]


def test_an_open_chat_shows_a_reminder(monkeypatch):
    monkeypatch.setenv("WAKEFUL_HEARTBEAT__SECONDS", "0.1")
    with Terminal("chat") as terminal:
        terminal.answer("you>", "Remind me in 2 seconds to stir the jam\n")
        terminal.expect("Reminder: stir the jam")
