"""No page reports what did not happen, hides what did, or goes on showing what is over."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import expect_refusal, forgive_outage, press, say, visit
from support.openai_server import Fail, Say
from support.processes import wait_for
from support.saying import values
from support.service import Served
from support.slow_models import Held
from wakeful.app.service.auth import sign_in_link
from wakeful.testing import call
from wakeful.tools.threads import start


def correct(page, value, since="", change="the only value"):
    page.get_by_label("Value", exact=True).fill(value)
    page.get_by_label("This is").select_option(label=change)
    page.get_by_label("Since").fill(since)
    press(page, "Correct")
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    return page.locator("main [role=alert]:visible, body:not(:has(main [role=alert]:visible)) .toast:last-child")


def test_a_correction_takes_effect_or_says_why_not(page, mind, clock):
    mind.facts.set("stand-up", "room", "Alder")
    clock.advance(hours=1)
    page.goto("/ui/fact?subject=stand-up&attribute=room")
    for value in ("Birch", "Cedar"):
        expect(correct(page, value, "2026-01-05")).to_contain_text(f"It is now “{value}”, in place of")
    expect(correct(page, "Elm", "2025-03-01")).to_contain_text("It is still “Cedar”: “Elm” is stored for 1 Mar 2025")
    expect(correct(page, "Fir", "2025-03-01")).to_contain_text("It is still “Cedar”")
    expect(correct(page, "Oak", "2026-06-01")).to_contain_text("It will be “Oak” from 1 Jun 2026")
    expect(correct(page, "Cedar", "2025-12-01", "no longer so")).to_contain_text("“Cedar” holds until 1 Jun 2026")
    assert values(mind.facts.get("stand-up", "room")) == ["Cedar"]
    expect(correct(page, "Yew", change="no longer so")).to_contain_text("has never been its value")
    expect_refusal(page, 422)


def test_the_trace_of_a_stopped_turn_has_its_call_and_what_it_cost(page, mind, model):
    with Held() as hung:
        model.script(hung)
        say(page, "Are you there?")
        assert hung.asked.wait(30)
        press(page, "Stop")
        page.get_by_role("link", name="Trace").click()
        expect(page.locator("main")).to_contain_text("No whole answer came")
        expect(page.locator(".exchange")).to_contain_text(f"{mind.status().tokens_today:,} tokens")
        assert mind.status().tokens_today > 0


def test_the_trace_of_a_dropped_stream_has_its_call_and_what_it_cost(open_page, serve, open_mind, server):
    server.steps = [Say("Half a rep", dropped=True)]
    options = {"gateway": {"retries": 0}, "heartbeat": {"enabled": False}, "embedder": "none"}
    mind = open_mind(model="local", base_url=server.url, **options)
    page = open_page(serve(mind))
    say(page, "Are you there?")
    page.get_by_role("link", name="Trace").click()
    expect(page.locator("main")).to_contain_text("No whole answer came")
    expect(page.locator(".exchange")).to_contain_text(f"{mind.status().tokens_today:,} tokens")


def test_a_model_that_is_down_is_named_on_every_page_until_it_is_back(open_page, serve, open_mind, server):
    server.steps = [Fail(401)]
    mind = open_mind(model="local", base_url=server.url, embedder="none", heartbeat={"seconds": 0.2})
    mind.goals.add("Move house")
    page = open_page(serve(mind))
    for address in ("/ui", "/ui/erase", "/ui/state"):
        visit(page, address)
        expect(page.locator("#problems")).to_contain_text(re.compile("model .*local failed.*Check the key"))
    press(page, "Check again")
    expect(page.locator(".toast.bad")).to_contain_text("Check the key")
    expect_refusal(page, 502)
    server.steps = [Say("SILENT")]
    press(page, "Check again")
    expect(page.locator("#problems")).to_be_hidden()
    expect(page.locator(".toast.bad")).to_have_count(0)
    wait_for(lambda: not mind.status().unfinished)


def test_a_spent_background_budget_is_named_and_work_goes_on_under_a_higher_cap(browser, open_page, open_mind, model):
    model.script("SILENT")
    poor = open_mind(embedder="none", daily_tokens=6000)
    poor.goals.add("Move house")
    with Served(poor) as service:
        page = open_page(service)
        visit(page, "/ui/goals")
        expect(page.locator("#problems")).to_contain_text("too little left of its share of today's tokens")
        expect(page.locator("#list")).to_contain_text("not being worked on")
    assert model.prompts == []
    with Served(open_mind(embedder="none"), service.port):
        expect(page.locator("#problems")).to_be_hidden()
        wait_for(lambda: model.prompts)
        page.close()
    forgive_outage(page)


@pytest.fixture
def at_work(page, mind, model):
    """A heartbeat that waits for the model, which will then report the goal as done."""
    with Held(call("note_progress", note="All packed", done=True)) as held:
        model.script(held, "SILENT")
        mind.goals.add("Move house")
        tick = start(mind.tick)
        assert held.asked.wait(30)
        visit(page, "/ui/goals?ended=true")
        expect(page.locator("#list")).to_contain_text("being worked on now")
        yield held, tick


def test_work_on_a_goal_stops_when_it_is_retired(page, mind, at_work):
    held, tick = at_work
    press(page, "Retire")
    tick.result(30)
    held.release()
    expect(page.locator(".rows h2")).to_have_text("Move house retired")
    expect(page.locator("#list")).not_to_contain_text(re.compile("worked on|without progress"))
    assert ([goal.status for goal in mind.goals.list(ended=True)], mind.notices.list()) == (["retired"], [])


def test_work_stops_at_a_pause_and_goes_on_from_there(page, mind, model, at_work):
    held, tick = at_work
    press(page, "Pause")
    expect(page.locator("#list")).to_contain_text("stops at its next step")
    held.release()
    tick.result(30)
    expect(page.locator("#list")).to_contain_text("not being worked on: background work is paused")
    assert ([goal.progress for goal in mind.goals.list()], len(model.prompts)) == ([[]], 1)
    press(page.locator("#pulse"), "Resume")
    expect(page.locator("#pulse")).to_contain_text("Awake")
    mind.tick()
    expect(page.locator(".rows h2")).to_have_text("Move house done")


def test_a_rejected_call_is_listed_as_rejected(page, model):
    model.script(call("send", to="bo"), "I have not sent it.")
    say(page, "Greet Bo")
    press(page, "Reject")
    expect(page.locator("#transcript")).to_contain_text("I have not sent it.")
    page.goto("/ui/tools")
    expect(page.locator(".rows li")).to_contain_text(re.compile(r"send\s+rejected.*bo.*It was not run", re.DOTALL))


def click_twice(page, name, *, as_a_double_click):
    """A slow double click comes after the list has moved. Two quick clicks need not count as a double one."""
    button = page.get_by_role("button", name=name, exact=True).first
    box, count = button.bounding_box(), page.get_by_role("button", name=name, exact=True).count()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    if as_a_double_click:
        expect(page.get_by_role("button", name=name, exact=True)).to_have_count(count - 1)
    else:
        page.wait_for_timeout(150)
    page.mouse.down(click_count=2 if as_a_double_click else 1)
    page.mouse.up(click_count=2 if as_a_double_click else 1)
    expect(page.locator("[aria-busy]")).to_have_count(0)


@pytest.mark.parametrize("as_a_double_click", [True, False])
def test_two_clicks_are_one_action(page, mind, model, sent, as_a_double_click):
    for name in ("al", "bo", "cy"):
        mind.rules.add(f"Never say {name}ba")
        model.script(call("send", to=name), "Done.")
        mind.ask("Greet them", name)
    for address, name in (("/ui/approvals", "Approve"), ("/ui/rules", "Remove")):
        visit(page, address)
        click_twice(page, name, as_a_double_click=as_a_double_click)
    assert (sent, len(mind.rules.list())) == (["al"], 2)


def test_a_tab_follows_a_sign_in_as_another_user(page, service, mind):
    mind.ask("The kiln is hot", "pottery")
    mind.for_user("bo").ask("The van is red")
    visit(page, "/ui?thread=pottery")
    page.get_by_label("Message", exact=True).fill("Not for Bo")
    page.context.new_page().goto(sign_in_link(mind.for_user("bo"), service.url))
    expect(page.locator(".account")).to_have_text("bo")
    expect(page.locator("#transcript")).to_contain_text("The van is red")
    expect(page.get_by_label("Message", exact=True)).to_have_value("")
    assert ("kiln" in page.content(), "pottery" in page.content()) == (False, False)


@pytest.mark.parametrize("retry", ["the button", "the same words"])
def test_a_message_that_a_restart_interrupts_is_there_once(open_page, open_mind, model, monkeypatch, retry):
    monkeypatch.setattr("wakeful.app.service.lifespan.GRACE_SECONDS", 0)
    mind = open_mind(embedder="none", heartbeat={"enabled": False})
    with Held() as hung:
        model.script(hung, "Here.")
        with Served(mind) as service:
            page = open_page(service)
            page.route("**/ui", lambda route: route.abort())  # as if it had been killed: no last look at the transcript
            say(page, "Are you there?")
            assert hung.asked.wait(30)
            service.drain()
            hung.release()
    pen = page.get_by_label("Message", exact=True)
    expect(pen).to_have_value("Are you there?")
    with Served(mind, service.port):
        if retry == "the same words":
            pen.press("Enter")
            wait_for(lambda: page.title() and len(mind.memory.history()) == 2)
        page.unroute("**/ui")
        if retry == "the button":
            expect(pen).to_have_value("")
            press(page, "Try again")
        expect(page.locator("#transcript .said")).to_have_text(["Are you there?", "Here."])
        expect(page.locator("#composer [role=alert]")).to_be_hidden()
        page.close()
    forgive_outage(page)
    assert [record.text for record in mind.memory.history()] == ["Are you there?", "Here."]


def test_paging_through_a_search_gives_each_record_once(page, mind):
    things = ["glaze", "clay", "wheel", "shelf", "door", "fuse", "cone", "tile", "pot", "jug", "bowl", "vase", "mug"]
    texts = [f"Kiln note {n}: {' '.join(things[n % 13 : n % 13 + n % 7 + 1])}" for n in range(195)]
    mind.memory.ingest({"text": text, "thread": f"t{n % 9}"} for n, text in enumerate(texts))
    page.goto("/ui/memory?query=kiln+glaze")
    shown = page.locator(".hit .said").all_text_contents()
    while (following := page.get_by_role("link", name="Next")).count():
        page.goto("/ui/memory" + following.get_attribute("href"))
        shown += page.locator(".hit .said").all_text_contents()
    assert sorted(shown) == sorted(texts)


def erase(page, words):
    page.goto("/ui/erase")
    page.get_by_label("Words to erase").fill(words)
    press(page, "Preview")
    press(page, "Erase for good")
    expect(page.get_by_role("dialog")).to_contain_text("Receipt")


def test_an_erased_name_leaves_labels_titles_and_emptied_threads(page, mind, tmp_path):
    (note := tmp_path / "Priya Nair.csv").write_text("text\nThe kiln is hot.")
    mind.imports.add(note)
    mind.memory.ingest([{"text": "The kiln is new", "source": "a call with Priya"}])
    episode = mind.ask("Priya has a kiln", "about Priya").episode
    mind.timers.add("Fire the kiln", "in 2 hours", thread="about Priya")
    mind.ask("The kiln is cold")
    mind.episodes.rename("main", "Priya's kiln")
    erase(page, "Priya")
    for address in ("", "/threads", "/memory?query=kiln", "/episodes", "/imports", f"/trace?episode={episode}"):
        page.goto(f"/ui{address}")
        assert "Priya" not in page.content(), address
    assert len(mind.memory.recall("kiln")) >= 3


def test_the_receipt_names_a_thread_that_keeps_an_erased_name(page, mind):
    mind.ask("The kiln is cold", "about Priya")
    mind.ask("Priya has a van")
    erase(page, "Priya")
    expect(page.get_by_role("dialog")).to_contain_text("The name of 1 thread with other messages")


def test_an_open_page_shows_what_another_process_changes_and_keeps_what_is_typed(page, open_mind):
    other = open_mind(embedder="none")
    other.facts.set("user", "town", "Ulm")
    visit(page, "/ui/profile")
    page.get_by_text("Correct it").click()
    page.get_by_label("Value", exact=True).fill("Bon")
    other.facts.set("user", "diet", "vegan")
    expect(page.locator("#list")).to_contain_text("diet: vegan")
    page.keyboard.type("n")
    other.facts.undo("user", "diet")
    expect(page.locator("#list")).not_to_contain_text("diet: vegan")
    page.keyboard.type("!")
    expect(page.locator("details[open] [name=value]")).to_have_value("Bonn!")
    for address, change in {
        "/ui/rules": lambda: other.rules.add("Never say heron"),
        "/ui/memory?query=heron": lambda: other.memory.ingest([{"text": "A heron flew by"}]),
        "/ui/tasks": lambda: other.tasks.add("Feed the heron"),
    }.items():
        visit(page, address)
        change()
        expect(page.locator("#rows")).to_contain_text("heron")


def test_the_error_of_a_failed_turn_goes_when_a_heartbeat_finishes_it(page, mind, model):
    model.script(RuntimeError("The provider is down"))
    say(page, "Are you there?")
    expect(page.locator("#transcript")).to_contain_text("The provider is down")
    model.script("Here.")
    wait_for(lambda: mind.tick() or not mind.status().unfinished)
    expect(page.locator("#transcript .said")).to_have_text(["Are you there?", "Here."])
    expect(page.locator(".callout.bad:visible")).to_have_count(0)
