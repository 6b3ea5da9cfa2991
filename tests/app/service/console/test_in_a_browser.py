"""The Observatory in Chromium."""

import re
import threading
from urllib.parse import urlencode

from playwright.sync_api import expect

from support.browser import HTML, expect_refusal, press, say, visit
from support.exports import write, zipped
from support.lives import sql
from support.processes import wait_for
from support.saying import values
from wakeful.testing import call

LONG = "x" * 600 + "窑" * 100


def test_signing_out_and_in_again(page, mind):
    mind.runtime.stores(mind.user).credentials.set_password("kiln fig otter lantern")
    page.reload()
    for password, then in (("a wrong guess", "neither the password"), ("kiln fig otter lantern", "worth keeping")):
        page.get_by_label("Password or API key").fill(password)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text(then)
    expect_refusal(page, 401)
    press(page, "Sign out")
    expect(page).to_have_url("/ui/sign-in")
    page.goto("/ui/facts")
    expect(page).to_have_url("/ui/sign-in")
    page.errors[:] = [error for error in page.errors if "status of 401" not in error]  # the stream, as it was cut off


def test_a_turn_lights_the_cycle_fills_the_workspace_and_shows_why(page, mind, model):
    mind.memory.ingest([{"text": "My dog is called Biscuit"}])
    mind.rules.add("Never use bullet points")
    seen = threading.Event()
    model.script(lambda _: seen.wait(30) and "- Biscuit", "Biscuit, of course.")
    say(page, "What is my dog called?")
    expect(page.locator(".cycle .running text")).to_have_text("act")
    expect(page.locator("#workspace .won")).to_contain_text("My dog is called Biscuit")
    seen.set()
    expect(page.locator("#doing")).to_have_text("answered")
    lit = ["sense", "appraise", "attend", "act", "reflect", "validate", "consolidate"]
    expect(page.locator("[data-node].lit text")).to_have_text(lit)
    expect(page.locator("#transcript .said")).to_have_text(["What is my dog called?", "Biscuit, of course."])

    page.get_by_role("link", name="Why this answer").click()
    expect(page.locator("section", has_text="Sources")).to_contain_text("My dog is called Biscuit")
    expect(page.locator("blockquote", has_text="Draft 1, sent back")).to_contain_text("it has bullet points")
    expect(page.locator("[data-node].lit text")).to_have_text(lit)
    sent = [message.text for message in model.prompts[-1]]
    assert page.locator("details[open] > ol > li > pre").all_text_contents()[:-1] == sent


def test_a_failed_turn_can_be_tried_again(page, mind, model):
    model.script(RuntimeError("The provider is down"))
    say(page, "Are you there?")
    expect(page.locator("#transcript")).to_contain_text("The provider is down")
    model.script("Here.")
    press(page, "Try again")
    expect(page.get_by_role("link", name="Why this answer")).to_be_visible()
    expect(page.locator("#composer [role=alert]")).to_be_hidden()
    assert [record.text for record in mind.memory.history()] == ["Are you there?", "Here."]


def test_a_message_that_was_not_stored_goes_back_into_the_text_box(page):
    page.route("**/ui/turn", lambda route: route.abort())
    say(page, "Do not lose this")
    expect(page.locator("#composer [role=alert]")).to_contain_text("cannot be reached")
    expect(page.get_by_label("Message", exact=True)).to_have_value("Do not lose this")
    assert "ERR_FAILED" in page.errors.pop()


def test_a_call_is_approved_in_the_chat(page, model, sent):
    model.script(call("send", to="bo"), "It is sent.")
    say(page, "Greet Bo")
    expect(page.locator("#waiting-approvals")).to_have_text("1 waiting")
    expect(page.locator("#transcript .arguments")).to_contain_text("bo")
    assert sent == []
    press(page, "Approve")
    expect(page.locator("#transcript")).to_contain_text("It is sent.")
    expect(page.locator("#waiting-approvals")).to_be_empty()
    assert sent == ["bo"]


def test_an_unknown_outcome_is_settled(page, mind, model):
    model.script(call("send", to="bo"), "It is sent.")
    mind.approve(mind.ask("Greet Bo").approval.id)
    sql(mind.home, "UPDATE journal SET status = 'unknown'")
    page.goto("/ui/approvals")
    press(page, "It did not happen")
    expect(page.locator("main")).to_contain_text("Nothing waits for you")
    assert mind.actions.list()[0].status == "failed"


def test_a_fact_is_corrected_and_its_timeline_keeps_the_old_value(page, mind, clock):
    mind.facts.set("stand-up", "room", "Alder")
    clock.advance(days=2)
    page.get_by_role("link", name="Facts").click()
    page.get_by_role("link", name="Alder").click()
    page.get_by_label("Value", exact=True).fill("Birch")
    press(page, "Correct")
    expect(page.locator(".rows h2")).to_have_text(["Birch current", "Alder past"])
    assert values(mind.facts.get("stand-up", "room")) == ["Birch"]


def test_an_erasure_is_previewed_confirmed_and_receipted(page, mind):
    mind.memory.ingest([{"text": "The code is heron-5521"}])
    page.goto("/ui/erase")
    page.get_by_label("Words to erase").fill("heron-5521")
    press(page, "Preview")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(re.compile("would erase 1 record.*The code is heron-5521", re.DOTALL))
    press(dialog, "Keep it")
    assert len(mind.memory.recall("heron-5521")) == 1

    page.goto("/ui/memory?query=code")
    press(page, "Erase…")
    press(dialog, "Erase for good")
    expect(dialog).to_contain_text("Erased 1 record.")
    press(dialog, "Close")
    expect(page.locator("main")).to_contain_text("No record matches")


def test_a_file_is_imported_and_the_import_undone(page, mind):
    page.goto("/ui/imports")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "kiln.md", "mimeType": "text/plain", "buffer": b"It is hot."}
    )
    press(page, "Import")
    expect(page.locator("#outcome")).to_contain_text("Added 1 record")
    press(page, "Undo import…")
    press(page, "Undo import")
    press(page, "Close")
    expect(page.locator("main")).to_contain_text("Nothing has been imported")
    assert mind.memory.recall("hot") == []


def test_the_reports_advice_can_be_followed_on_the_page(page):
    export = zipped({**{f"{number}.md": "" for number in range(30)}, "z.txt": "01/02/2024, 18:30 - Bo: Hot"})
    page.goto("/ui/imports")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "all.zip", "mimeType": "text/plain", "buffer": export}
    )
    press(page, "Import")
    expect(page.locator("#outcome li").first).to_contain_text('import it with “Date order” set to "dmy"')
    page.get_by_label("Date order").select_option("dmy")
    press(page, "Import")
    expect(page.locator("#outcome")).to_contain_text("Added 1 record")


def test_the_preview_of_an_undo_leaves_out_what_another_import_has(page, mind, clock):
    mind.imports.add(write("old.csv", "text\nOnly in the old\nIn both"))
    clock.advance(minutes=1)
    mind.imports.add(write("new.csv", "text\nIn both"))
    page.goto("/ui/imports")
    page.get_by_role("button", name="Undo import…").last.click()
    expect(page.locator("#erase-dialog")).to_contain_text("This would erase 1 record.")


def test_rules_goals_and_the_pause_are_steered(page, mind):
    press(page, "Pause")
    expect(page.locator("#pulse")).to_contain_text("Paused")
    for kind, text, ending in (("rule", "Never use more than 9 words", "Remove"), ("goal", "Move house", "Retire")):
        page.goto(f"/ui/{kind}s")
        page.locator("[name=text]").fill(text)
        press(page, f"Add {kind}")
        expect(page.locator("#list")).to_contain_text(text)
        press(page, ending)
        expect(page.locator("#list")).to_contain_text(f"No {kind}s")
    assert (mind.status().paused, [goal.status for goal in mind.goals.list(ended=True)]) == (True, ["retired"])


def test_a_refused_form_says_why_and_a_timer_becomes_a_notice(page, mind, clock):
    page.goto("/ui/timers")
    page.get_by_label("Remind me to").fill("Call Bo")
    press(page, "Set timer")
    expect(page.locator("main [role=alert]")).to_contain_text("Say when")
    expect_refusal(page, 422)
    page.get_by_label("When").fill("every 2 days from today 11am")
    press(page, "Set timer")
    expect(page.locator("#list")).to_contain_text("every 2 days")

    visit(page, "/ui")
    clock.advance(hours=2)
    mind.tick()
    expect(page.locator("#toasts")).to_contain_text("New reminder: Call Bo")
    expect(page.locator("#transcript")).to_contain_text("Reminder: Call Bo")
    page.get_by_role("link", name="Inbox").click()
    press(page, "Mark all as seen")
    expect(page.locator("#waiting-inbox")).to_be_empty()


def test_background_work_lights_the_cycle(page, mind, model):
    model.script("SILENT")
    mind.observe("The build failed", source="ci", urgency=0.9)
    mind.tick()
    expect(page.locator("#doing")).to_contain_text("Background")
    expect(page.locator("#workspace .won")).to_contain_text("The build failed")


def test_a_hidden_tab_lets_its_stream_go_and_catches_up(page, service, mind):
    turn = "hidden => { Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});"
    turn += " document.dispatchEvent(new Event('visibilitychange')) }"
    page.evaluate(turn, True)
    wait_for(lambda: not service.app.state.service.live._listeners)
    mind.ask("Said while it was hidden")
    page.evaluate(turn, False)
    expect(page.locator("#transcript")).to_contain_text("Said while it was hidden")
    expect(page.locator("#doing")).to_have_text("answered")


def test_the_chosen_theme_outlasts_the_page(page):
    press(page, "Switch between light and dark")
    page.goto("/ui/rules")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_html_stays_text_and_long_words_fit_a_phone_on_every_page(page, mind, model, clock):
    text, name = f"Heron {HTML} {LONG}", HTML + "y" * 150
    mind.pause()
    mind.memory.ingest([{"text": text, "speaker": name, "source": name, "trust": "user"}])
    mind.facts.set(name, name, text)
    mind.goals.add(text)
    mind.rules.add(text)
    mind.tasks.add(text)
    mind.timers.add(text, "in 9 days", run=True)
    mind.facts.set("user", name, text)
    mind.timers.add(text, every="1 hour")
    mind.runtime.stores(mind.user).thoughts.add("risk", text, 0.9, [], to_tell=False)
    clock.advance(hours=1)
    mind.tick()
    model.script(call("send", to=text), text, call("send", to=text))
    episode = mind.approve(mind.ask(text, name, episode=name).approval.id).episode
    mind.ask("Once more, Heron", name)
    page.set_viewport_size({"width": 360, "height": 740})
    query = urlencode({"query": HTML, "thread": name, "episode": episode, "subject": name, "attribute": name})
    paths = "/threads /inbox /approvals /memory /facts /fact /profile /goals /timers /tasks /jobs /rules /episodes"
    paths += " /trace /tools /state /"
    for address in [*(f"/ui{path}?{query}" for path in paths.split()), f"/ui/entities?{urlencode({'name': HTML})}"]:
        page.goto(address)
        expect(page.locator("main")).to_contain_text(HTML[:50])
        assert page.locator("#planted, img[src=x]").count() == 0, address
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
    press(page, "Erase this name…")
    expect(page.get_by_role("dialog")).to_contain_text(HTML)

    visit(page, "/ui")
    model.script(text)
    say(page, f"Heron {HTML}")
    expect(page.locator("#workspace")).to_contain_text(HTML)
    expect(page.locator("#transcript .theirs")).to_contain_text(HTML)
    assert page.locator("#planted, img[src=x]").count() == 0
