"""The pages for the profile, tasks, jobs, channels, entities and episodes, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import press, visit
from support.saying import fact, remembering, values
from support.telegram_server import TOKEN, TelegramServer


def test_the_profile_is_shown_as_the_model_sees_it_and_is_pinned_corrected_undone_and_forgotten(
    page, mind, model, clock
):
    said = "I live in Ulm. I am vegan."
    model.script(remembering(fact("user", "town", "Ulm", "I live in Ulm"), fact("user", "diet", "vegan", "I am vegan")))
    mind.ask(said)
    clock.advance(days=1)
    model.script("Hello.")
    mind.ask("Hello", "other")
    visit(page, "/ui/profile")
    assert "\n".join(page.locator(".verbatim").all_text_contents()) in model.prompt
    town = page.locator(".rows > li", has_text="user, town")
    expect(town.locator("blockquote")).to_contain_text(said)
    press(town, "Pin")
    expect(town).to_contain_text("pinned")
    town.get_by_text("Correct it").click()
    town.get_by_label("Value", exact=True).fill("Bonn")
    press(town, "Correct")
    expect(town.locator(".verbatim")).to_contain_text("Bonn")
    press(town, "Undo last value")
    expect(town.locator(".verbatim")).to_contain_text("Ulm")
    press(town, "Forget…")
    press(page, "Forget for good")
    press(page, "Close")
    expect(town).to_have_count(0)
    assert (values(mind.facts.history()), mind.memory.history()[0].text) == (["vegan"], "I am vegan.")


def test_times_follow_the_zone_that_is_chosen(page, mind):
    mind.timers.add("Call Bo", "2026-01-06T12:00Z")
    visit(page, "/ui/profile")
    page.get_by_label("My time zone").fill("Asia/Tokyo")
    press(page, "Change zone")
    expect(page.locator("#own-zone")).to_contain_text("Asia/Tokyo")
    page.goto("/ui/timers")
    expect(page.locator("#list")).to_contain_text("Tue 6 Jan 2026, 21:00")


def test_the_browsers_zone_is_offered_until_one_is_chosen(service, mind, open_page):
    page = open_page(service, timezone_id="America/Los_Angeles")
    press(page, "Use America/Los_Angeles")
    expect(page.locator("#problems")).to_be_hidden()
    assert mind.timezone == "America/Los_Angeles"


def test_a_task_is_added_done_and_reopened(page, mind):
    visit(page, "/ui/tasks?ended=true")
    page.get_by_label("Task", exact=True).fill("Wedge the clay")
    page.get_by_label("Due").fill("Friday")
    press(page, "Add task")
    expect(page.locator(".rows")).to_contain_text("due Fri 9 Jan 2026")
    press(page, "Done")
    press(page, "Reopen")
    press(page, "Drop")
    expect(page.locator(".rows")).to_contain_text("dropped")
    assert mind.tasks.list() == []


def test_a_job_is_run_now_and_shows_its_last_result(page, mind, model, clock):
    mind.timers.add("Brief me", cron="0 8 * * 1-5", run=True)
    visit(page, "/ui/jobs")
    expect(page.locator(".rows")).to_contain_text(re.compile("every weekday at 08:00.*no result yet", re.DOTALL))
    for answer, shown in (
        ("All is **well**.", "All is well."),
        (RuntimeError("It is down"), "It is down"),
        ("Fine.",) * 2,
    ):
        model.script(answer)
        clock.advance(minutes=1)
        press(page, "Run now")
        expect(page.locator(".rows")).to_contain_text(re.compile("waits its turn|waits to run"))
        mind.tick()
        expect(page.locator(".rows blockquote")).to_contain_text(shown)
    page.goto("/ui/inbox")
    expect(page.locator(".rows li").first).to_contain_text(re.compile(r"Brief me\s*Fine\."))


def test_a_chat_is_paired_and_unpaired(open_page, serve, open_mind, monkeypatch):
    with TelegramServer() as telegram:
        monkeypatch.setenv("WAKEFUL_TELEGRAM__BASE_URL", telegram.url)
        mind = open_mind(embedder="none", telegram={"token": TOKEN})
        page = open_page(serve(mind))
        visit(page, "/ui/channels")
        press(page, "Pair a chat")
        code = page.locator("#offer code").inner_text()
        expect(page.locator("#offer a")).to_have_attribute("href", re.compile(f"start={code}$"))
        telegram.person(7).write(code)
        expect(page.locator("#offer")).to_be_empty()
        press(page, "Unpair")
        expect(page.locator("#list")).to_contain_text("No chat is paired")
        telegram.hang_up()


def test_the_entity_graph_shows_facts_and_use_and_leads_to_the_records(page, mind, model):
    mind.memory.ingest([{"text": "Priya Nair does the accounts at Acme"}, {"text": "Omar Haddad drives a van"}])
    mind.facts.set("Omar Haddad", "employer", "Acme")
    model.script("Priya Nair does the accounts.")
    mind.ask("Who is our bookkeeper at Acme?")
    page.goto("/ui/entities")
    expect(page.locator("text.fact")).to_have_text("employer")
    widths = [
        [float(line.get_attribute("stroke-width")) for line in page.locator(f"{kind} line:not(.target)").all()]
        for kind in (".link.learned", ".link:not(.learned)")
    ]
    assert min(widths[0]) > max(widths[1])
    page.locator("a.named", has_text="Omar Haddad").locator("circle").click()
    expect(page.locator("#records blockquote .said")).to_have_text(["Omar Haddad drives a van"])
    page.goto("/ui/entities?name=Acme&beside=Priya")
    expect(page.locator("#records blockquote .said")).to_have_text(["Priya Nair does the accounts at Acme"])


def test_episodes_are_searched(page, mind, model):
    model.script("SILENT")
    mind.goals.add("Repair the kilns")
    mind.tick()
    model.script("Noted.")
    for text in ("The KILNS are hot", "The van is red"):
        mind.ask(text)
    page.goto("/ui/episodes?query=kilns")
    expect(page.locator(".headline")).to_have_text(["The KILNS are hot", "Work on this goal: Repair the kilns"])
    page.goto("/ui/episodes?query=heron")
    expect(page.locator("#list")).to_contain_text("No episode has those words")


@pytest.mark.parametrize("path", ["profile", "facts", "tasks", "timers", "jobs", "goals", "rules"])
def test_each_form_accepts_its_own_examples(page, mind, path):
    page.goto(f"/ui/{path}")
    forms = page.locator("form[data-api]").all()
    assert forms
    for form in forms:
        for field in form.locator("[placeholder]").all():
            field.fill(field.get_attribute("placeholder"))
        with page.expect_response(lambda response: response.request.method != "GET") as sent:
            form.get_by_role("button").click()
        assert sent.value.ok
    for example in page.locator("form q").all_text_contents():
        assert mind.timers.add("Call Bo", example).due
