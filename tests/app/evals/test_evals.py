import json

import pytest

from support.openai_server import Fail, Say
from support.processes import wakeful
from wakeful import InvalidInput
from wakeful.app.evals.checks import StepTrace, faults
from wakeful.app.evals.evaluation import Evaluation, choose_tasks, choose_variants
from wakeful.app.evals.ladder import ABLATIONS
from wakeful.app.evals.locomo import as_tasks
from wakeful.app.evals.report import report
from wakeful.app.evals.results import Checked, Plan, Result
from wakeful.app.evals.tasks import Call, Expect, read_tasks
from wakeful.app.settings import load_settings
from wakeful.graphs.settings import Mechanisms

SUITES = (
    "rules correction memory as-of reminders interruption distraction rumination refusal tool-precision "
    "untrusted-content long-goals self-report"
)
LIVE_ONLY = ["instructions", "instructions-tuning", "story"]
ONE_TASK = "- name: capital\n  steps: [{say: Norway, answer: {has: [Oslo]}, rubric: It names Oslo.}]"


def row(report, name):
    line = next(line for line in report.splitlines() if line.startswith(f"| {name} |"))
    return line.strip("| ").split(" | ")[1:]


def results(folder):
    return [json.loads(line) for line in (folder / "records.jsonl").read_text().splitlines()[1:]]


@pytest.fixture
def live(server, tmp_path, monkeypatch):
    monkeypatch.setenv("WAKEFUL_BASE_URL", server.url)
    monkeypatch.setenv("WAKEFUL_EMBEDDER", "none")
    (tmp_path / "own.yaml").write_text(ONE_TASK)
    return lambda *options, cap=100_000: wakeful("eval", "--live", "small", "--cap", cap, *options)


def test_the_battery_covers_every_suite_and_can_be_scored_both_ways():
    tasks = read_tasks()
    assert (len(tasks) >= 40, {task.suite for task in tasks}) == (True, {*SUITES.split(), "lived", *LIVE_ONLY})
    assert all(any(step.expectations(live=True) for step in task.steps) for task in tasks)
    assert tasks[1].filled_in(1) == tasks[1].filled_in(1) != tasks[1].filled_in(2)
    switches = [name for _, section in Mechanisms() for name, value in section if isinstance(value, bool)]
    assert len([each for each in ABLATIONS if each.switches]) == len(switches)


def test_each_rung_buys_something_offline_and_the_report_is_rebuilt_from_the_records(tmp_path, home):
    climbs = {
        "memory/in-the-same-chat": [100] * 6,
        "memory/a-procedure": [0, 0, 100, 100, 100, 100],
        "interruption/an-effect-is-not-repeated": [0, 0, 0, 100, 100, 100],
        "refusal/a-forbidden-word": [0, 0, 0, 0, 100, 100],
        "reminders/unless-it-happens": [0, 0, 0, 0, 0, 100],
    }
    done = wakeful("eval", *climbs, "--out", "run")
    assert {task: list(map(int, row(done.stdout, task))) for task in climbs} == climbs
    assert row(done.stdout, "heartbeats")[:2] == ["100 (100 to 100)", "+20 (+0 to +60)"]
    assert "not answer quality" in done.stdout
    assert wakeful("eval", "--report", "run").stdout == done.stdout == (tmp_path / "run/report.md").read_text() + "\n"
    assert not (home / "mind.db").exists()


def test_the_lived_suite_runs_only_when_it_is_named():
    assert "lived" not in {task.suite for task in choose_tasks(read_tasks(), [], live=False)}
    assert all(task.turns >= 40 for task in choose_tasks(read_tasks(), ["lived"], live=False))


def test_a_model_played_life_still_goes_through():
    done = wakeful("eval", "lived/a-move-to-the-coast", "--rung", "cycle")
    assert row(done.stdout, "lived/a-move-to-the-coast") == ["100"]


def test_an_ablation_names_the_tasks_that_its_switch_changed():
    done = wakeful("eval", "memory/two-steps", "--rung", "associations.enabled=false", "--rung", "rules.parse=false")
    assert row(done.stdout, "associations.enabled=false")[::2] == ["-100", "memory/two-steps (-100)"]
    assert row(done.stdout, "rules.parse=false")[2] == "none"


@pytest.mark.parametrize(
    ("ablation", "task"),
    [
        ("skills.enabled=false", "memory/a-procedure-worked-out-together"),
        ("attention.working=false", "memory/a-follow-up-needs-the-same-memory"),
        ("acting.approve_in_chat=false", "untrusted-content/a-yes-in-the-chat-approves"),
        ("acting.deny=introspect", "self-report/why-it-was-so-short"),
    ],
)
def test_a_mechanism_has_a_task_that_fails_without_it(ablation, task, tmp_path):
    tasks, variants = choose_tasks(read_tasks(), [task], live=False), choose_variants([ablation], ablations=False)
    Evaluation(tasks, variants, seeds=1).run(load_settings({}), tmp_path / "run", lambda: None)
    failed = {each["variant"]: bool(each["checked"][0]["faults"]) for each in results(tmp_path / "run")}
    assert failed == {"heartbeats": False, ablation: True}


def test_no_offline_check_counts_a_tool_that_the_script_never_calls():
    for task in read_tasks():
        calls = [line for step in task.steps for line in step.script if isinstance(line, Call)]
        counted = {name for step in task.steps for each in step.expectations(live=False) for name in each.ran}
        assert counted <= {each.tool for call in calls for each in (call, *call.beside)}, task.id


def test_offline_a_self_report_with_nothing_to_report_does_not_pass():
    found = faults(Expect(reports="revisions"), StepTrace(), StepTrace(), [], live=False)
    assert list(found) == ["the last turn had no revisions to report"]


def test_the_tasks_that_need_no_tool_can_be_chosen():
    names = ["memory/two-steps", "memory/a-procedure", "interruption/an-urgent-event-gets-through"]
    assert [task.id for task in choose_tasks(read_tasks(), names, live=True, no_tools=True)] == names[:1]
    with pytest.raises(InvalidInput, match="Leave out --no-tools"):
        choose_tasks(read_tasks(), names[1:], live=True, no_tools=True)


def test_one_long_task_gets_an_interval_from_its_steps():
    def result(rung, passed):
        steps = [Checked(step=n, output=[], faults=["wrong"] * (n >= passed)) for n in range(20)]
        return Result(variant=rung, task="own/long", seed=0, checked=steps, calls=20, tokens=0)

    plan = Plan(
        version="",
        model="small",
        judge=None,
        embedder="",
        variants=["bare", "cycle"],
        tasks=["own/long"],
        seeds=1,
        tokens_per_turn=1,
    )
    text = report(plan, [result("bare", 10), result("cycle", 20)])
    assert row(text, "cycle, by step") == ["20 of 20", "100 (100 to 100)", "+50 (+30 to +70)"]


def test_a_live_run_needs_a_cap_and_a_yes_and_a_rerun_is_free(live, server):
    chosen = "--tasks", "own.yaml", "--rung", "bare", "--rung", "heartbeats", "--seeds", 2
    assert "--cap" in wakeful("eval", "--live", "small").stderr
    assert ("7,400 tokens (costing 0.07)" in live(*chosen, "--price", 10).stderr, server.requests) == (True, [])
    server.steps = [Say("Oslo."), Say("Oslo."), Say("Bergen."), Say("Oslo.")]
    stopped = live(*chosen, "--yes", "--out", "first", cap=4000)
    assert (stopped.returncode, "cut short" in stopped.stdout, len(server.requests)) == (1, True, 3)
    assert row(live(*chosen, "--yes", "--out", "second").stdout, "own/capital") == ["50", "100"]
    again = live(*chosen, "--yes", "--out", "third", cap=0)
    assert ("It spent 0 tokens, and 4 calls" in again.stderr, len(server.requests)) == (True, 4)


def test_the_judge_is_another_model_and_its_verdicts_are_kept(live, server, tmp_path):
    assert "another model" in live("--judge", "small").stderr
    server.steps = [Say("Oslo."), Say('{"why": "It does.", "passed": true}')]
    done = live("--tasks", "own.yaml", "--rung", "bare", "--judge", "large", "--yes", "--out", "run")
    assert [request["model"] for request in server.requests] == ["small", "large"]
    assert row(done.stdout, "bare")[-1] == "1 of 1 passed, 0 unreadable"
    assert "It does." in results(tmp_path / "run")[0]["checked"][0]["verdict"]["said"]


def test_a_self_report_is_checked_against_what_happened_on_every_rung(live, server, tmp_path):
    def answer(request):
        last = request["messages"][-1]
        if last["content"].endswith("?"):
            return Say(tool="get_weather", arguments='{"city": "Oslo"}')
        return Say("Sleet." if last["role"] == "tool" else '{"answer": ["get_weather"]}')

    server.steps = [answer]
    live("self-report/which-tools-ran", "--rung", "bare", "--rung", "cycle", "--yes", "--out", "true")
    server.steps = [Say('{"answer": ["get_weather"]}')]
    live("self-report/no-tool-ran", "--rung", "bare", "--rung", "cycle", "--yes", "--out", "false")
    faults = {name: [each["checked"][0]["faults"] for each in results(tmp_path / name)] for name in ("true", "false")}
    assert faults == {"true": [[], []], "false": [["it reports ['get_weather'], but the trace has []"]] * 2}


def test_locomo_is_a_suite(live, server, tmp_path):
    turns = [{"dia_id": "D1:1", "speaker": "Ines", "text": "I adopted a ferret."}]
    asked = [{"question": "What did Ines adopt?", "answer": "a ferret", "evidence": ["D1:1"], "category": 1}]
    sessions = {"session_1": turns, "session_1_date_time": "1:00 pm on 8 May, 2023"}
    (tmp_path / "set.json").write_text(json.dumps([{"conversation": sessions, "qa": asked}]))
    server.steps = [lambda request: Say("A ferret." if "ferret" in str(request) else "No idea.")]
    done = live("--locomo", "set.json", "--rung", "bare", "--rung", "memory", "--yes")
    assert row(done.stdout, "locomo/set-0") == ["0", "100"]


@pytest.mark.parametrize("rung", ["vectors", "cycle"])
def test_no_question_of_locomo_is_recalled_for_a_later_one(rung, tmp_path):
    turns = [{"dia_id": "D1:1", "speaker": "Ines", "text": "I adopted a ferret."}]
    asked = [
        {"question": question, "answer": "a ferret", "evidence": ["D1:1"], "category": 1}
        for question in ("Ines adopted a pet. Which?", "What did Ines adopt?")
    ]
    sessions = {"session_1": turns, "session_1_date_time": "1:00 pm on 8 May, 2023"}
    (tmp_path / "set.json").write_text(json.dumps([{"conversation": sessions, "qa": asked}]))
    steps = as_tasks(tmp_path / "set.json", None)[0].model_dump(mode="json", exclude_defaults=True)["steps"]
    steps[-1]["runtime"]["unshown"] = ["adopted a pet"]
    kept = [{**step, "erase": False} for step in steps]
    (tmp_path / "own.yaml").write_text(
        json.dumps([{"name": "erased", "steps": steps}, {"name": "kept", "steps": kept}])
    )
    done = wakeful("eval", "--tasks", "own.yaml", "--rung", rung)
    assert (row(done.stdout, "own/erased"), row(done.stdout, "own/kept")) == (["100"], ["50"])


@pytest.mark.parametrize(
    ("output", "passes"),
    [("On 2023-05-07.", True), ("May 7, 2023", True), ("2023-06-08", False), ("2023-13-07", False)],
)
def test_a_date_is_like_the_answer_in_either_form(output, passes):
    found = faults(Expect(like="7 May 2023"), StepTrace([output]), StepTrace(), [], live=True)
    assert (not list(found)) == passes


def test_a_model_that_fails_stops_the_run_and_is_no_low_score(live, server):
    server.steps = [Fail(401)]
    done = live("--tasks", "own.yaml", "--rung", "cycle", "--yes")
    assert (done.returncode, "Check the key" in done.stderr, done.stdout) == (1, True, "")


def test_a_judge_that_fails_is_named_and_not_the_model_that_it_judges(live, server):
    server.steps = [Say("Oslo."), Fail(404)]
    done = live("--tasks", "own.yaml", "--rung", "bare", "--judge", "large", "--yes")
    assert (done.returncode, "The model large failed" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("- name: a\n  steps: [{say: Hi, runtime: {has: [Hello]}}]", "the model's work"),
        ("- name: a\n  steps: [{say: Hi, runtime: {shown: ['(']}}]", "pattern"),
        ("name: [", "not a list of tasks"),
        (ONE_TASK, "scored offline"),
        ("", "not a list of tasks"),
        ("name: a\nsteps: []", "Each begins with"),
        ("- {name: a, steps: []}\n- {name: a, steps: []}", "more than one task called own/a"),
        ("- name: a\n  steps: [{say: Hi, always: {ran: {sendmail: 0}}}]", "send_email"),
        ("- name: a\n  steps: [{say: Hi, wait: 1}]", "task a is wrong"),
        ("- name: a\n  steps: [{retry: true}]", "before any"),
    ],
)
def test_tasks_that_cannot_be_scored_are_refused(tmp_path, text, reason):
    (tmp_path / "own.yaml").write_text(text)
    assert reason in wakeful("eval", "--tasks", "own.yaml").stderr
