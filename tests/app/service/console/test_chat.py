"""The chat in a browser: stopping, Markdown, scrolling, attachments and threads."""

import re
from urllib.parse import urlencode

import pytest
from langchain_core.messages import AIMessage
from playwright.sync_api import expect

from support.browser import HTML, expect_refusal, press, say, visit
from support.pictures import picture, pictures_in
from support.processes import wait_for
from support.slow_models import Dictated, Held
from wakeful.testing import call

HOSTILE = f"""{HTML}
<script>document.title = "ran"</script><a href="https://evil.example">raw</a>

![chart](https://evil.example/pixel.png?secret=1) [![inner](https://evil.example/b.png)](https://evil.example/c)
[your bank](https://bank.example@evil.example/login) [run](javascript:alert(1)) [here](/ui/enter?token=1)
[data](data:text/html,<b>x</b>) [near](//evil.example) [quote](https://a.example/"onclick="alert(1) "t\\"t")
https://bank.example@evil.example/bare

```"><img src=x>
</code></pre><img src=x>
```

| a | b |
|:-:|--:|
| <img src=x> | [r][ref] |

[ref]: vbscript:x
"""


@pytest.fixture
def dictated(open_mind, serve, open_page):
    model = Dictated()
    yield open_page(serve(open_mind(model=model, embedder="none", heartbeat={"enabled": False}))), model
    model.write(None)


def test_stop_frees_the_chat_while_the_model_hangs(page, service, mind, model):
    with Held() as hung:
        model.script(hung, "Yes, now.")
        say(page, "Are you there?")
        assert hung.asked.wait(30)
        press(page, "Stop")
        expect(page.locator("#transcript")).to_contain_text("Stopped.")
        wait_for(lambda: not service.app.state.service._turns, 30)
        press(page, "Try again")
        expect(page.locator("#transcript .said")).to_have_text(["Are you there?", "Yes, now."])
    assert [record.text for record in mind.memory.history()] == ["Are you there?", "Yes, now."]


def test_a_reply_is_markdown_as_it_comes_and_what_was_read_outlasts_a_stop(dictated):
    page, model = dictated
    say(page, "Tell me")
    model.write("It is **very", "** hot")
    expect(page.locator(".draft strong")).to_have_text("very")
    page.reload()
    model.write("!")
    expect(page.locator(".draft .said")).to_have_text("It is very hot!")
    press(page, "Stop")
    expect(page.locator(".theirs")).to_contain_text(re.compile(r"It is very hot!\s+Stopped\."))
    expect(page.get_by_role("button", name="Send")).to_be_visible()


def test_a_message_that_is_sent_during_a_reply_waits_for_its_end(dictated):
    page, model = dictated
    say(page, "One")
    say(page, "Two")
    expect(page.get_by_text("This will be sent when the reply ends")).to_be_visible()
    model.write("First.", None, "Second.", None)
    expect(page.locator("#transcript .said")).to_have_text(["One", "First.", "Two", "Second."])


def test_a_yes_that_was_written_before_the_question_approves_nothing(page, model, sent):
    with Held(call("send", to="bo")) as slow:
        model.script(slow, "It is sent.")
        say(page, "Greet Bo")
        assert slow.asked.wait(30)
        say(page, "yes")
    expect(page.locator("#composer [role=alert]")).to_contain_text("was not sent")
    expect(page.get_by_label("Message", exact=True)).to_have_value("yes")
    assert sent == []


def test_a_call_that_ran_stays_in_view_through_a_failure_and_a_regeneration(page, mind, model):
    model.script(call("send", to="bo"), RuntimeError("It is down"), "It is sent.", "Hello.")
    say(page, "Greet Bo")
    press(page, "Approve")
    expect(page.locator("article", has_text="did not finish")).to_contain_text("Used send")
    expect_refusal(page, 502)
    press(page, "Try again")
    press(page, "Regenerate")
    expect(page.locator("article", has_text="Hello.")).to_contain_text("Used send")


def test_erased_words_leave_the_workspace(page, mind):
    say(page, "My pin is Quokka")
    expect(page.locator("#doing")).to_have_text("answered")
    expect(page.locator("#workspace")).to_contain_text("Quokka")
    mind.memory.erase("Quokka")
    expect(page.locator("main")).not_to_contain_text("Quokka")


def test_code_and_tables_are_rendered_and_copied(page, model):
    reply = "Run this:\n\n```sh\necho '<hot>'\n```\n\n| cone | °C |\n|---|--:|\n| 6 | 1222 |\n\nSee notes.md"
    model.script(reply)
    say(page, "How?")
    expect(page.get_by_role("link", name="Why this answer")).to_be_visible()
    expect(page.get_by_role("cell", name="1222")).to_have_css("text-align", "right")
    expect(page.locator(".markdown a")).to_have_count(0)
    page.context.grant_permissions(["clipboard-read"])
    for button, copied in (("Copy the code", "echo '<hot>'"), ("Copy the reply", reply)):
        press(page, button)
        assert page.evaluate("navigator.clipboard.readText()") == copied


def test_hostile_markdown_runs_and_loads_nothing_and_its_links_show_their_host(page, service, model):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    model.script(HOSTILE)
    say(page, "Read this")
    expect(page.get_by_role("link", name="Why this answer")).to_be_visible()
    reply = page.locator(".markdown")
    expect(reply).to_contain_text('<script>document.title = "ran"</script>')
    assert reply.locator("img, script, i, [style], [onclick]").count() == 0
    links = reply.locator("a").evaluate_all(
        "all => all.map(a => [a.protocol, a.hostname, (a.nextElementSibling ?? a).innerText])"
    )
    assert [(scheme, host) for scheme, host, shown in links if shown not in (f"({host})", f"https://{host}")] == []
    assert {(scheme, host) for scheme, host, _ in links} == {("https:", "evil.example"), ("https:", "a.example")}
    assert [url for url in asked if not url.startswith(service.url) or url.endswith("/x")] == []


def test_the_page_follows_a_long_reply_unless_the_reader_has_scrolled_up(dictated):
    page, model = dictated
    say(page, "Count")
    model.write("".join(f"Line {n}\n\n" for n in range(60)))
    expect(page.get_by_text("Line 59")).to_be_in_viewport()
    page.mouse.move(500, 300)
    page.mouse.wheel(0, -10_000)
    expect(page.get_by_text("Line 0", exact=True)).to_be_in_viewport()
    model.write("".join(f"Line {n}\n\n" for n in range(60, 120)), None)
    expect(page.get_by_role("link", name="Why this answer")).to_be_attached()
    expect(page.get_by_text("Line 0", exact=True)).to_be_in_viewport()
    page.goto("/ui/rules")
    page.go_back()
    expect(page.get_by_text("Line 0", exact=True)).to_be_in_viewport()
    press(page, "Latest")
    expect(page.get_by_text("Line 119", exact=True)).to_be_in_viewport()


def test_the_last_reply_is_regenerated(page, mind, model):
    model.script("First.", "Second.", "Third.")
    mind.ask("One")
    say(page, "Two")
    expect(page.locator("#transcript")).to_contain_text("Second.")
    expect(page.get_by_role("link", name="Why this answer")).to_have_count(2)
    press(page, "Regenerate")
    expect(page.locator("#transcript .said")).to_have_text(["One", "First.", "Two", "Third."])


def test_a_reply_that_was_cut_off_says_so(page, model):
    model.script(AIMessage("It goes like", response_metadata={"finish_reason": "length"}))
    say(page, "Tell me all")
    expect(page.locator(".theirs .callout")).to_contain_text("This reply was cut off")


def test_a_picture_and_a_file_with_a_hostile_name_are_attached(page, model):
    name = '"><img src=x onerror=alert(1)>.txt'
    files = [("glaze.png", picture("glaze.png").read_bytes()), (name, b"Fire to cone 6."), ("wrong.txt", b"No")]
    page.locator("#picker").set_input_files([{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in files])
    press(page, "Remove wrong.txt")
    say(page, "What are these?")
    expect(page.get_by_role("link", name="Why this answer")).to_be_visible()
    expect(page.get_by_role("img", name="glaze.png")).to_have_js_property("naturalWidth", 24)
    assert (len(pictures_in(model.prompts[-1])), "cone 6" in model.prompt, "wrong" in model.prompt) == (1, True, False)
    page.get_by_role("link", name=name).click()
    expect(page.locator("main")).to_contain_text("Fire to cone 6.")


def test_a_file_that_is_refused_leaves_the_message_to_be_sent_again(page):
    page.locator("#picker").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"\0damaged"})
    say(page, "What is this?")
    expect(page.locator("#composer [role=alert]")).to_contain_text("Cannot attach a.png")
    expect(page.get_by_label("Message", exact=True)).to_have_value("What is this?")
    expect(page.locator("#attached")).to_have_text("a.png")
    expect(page.locator(".mine")).to_have_count(0)
    page.errors[:] = [error for error in page.errors if "status of 422" not in error]


@pytest.mark.parametrize("name", ["trip to Ulm ", "sleep:diary", "a/b?c=d&e#f %20+ 窑"])
def test_a_thread_of_any_name_gets_a_title_and_is_renamed(page, mind, name):
    visit(page, f"/ui?{urlencode({'thread': name})}")
    say(page, "What shall I pack?")
    expect(page.get_by_role("heading", level=1)).to_contain_text("What shall I pack?")
    page.get_by_role("heading", level=1).get_by_role("button").click()
    page.get_by_label("This thread's title").fill("Packing")
    press(page, "Rename")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Packing")
    assert [(thread.name, thread.title, thread.messages) for thread in mind.episodes.threads()] == [
        (name, "Packing", 2)
    ]


def test_a_new_thread_starts_empty_and_an_unsent_message_outlasts_a_visit_elsewhere(page, mind):
    mind.ask("The kiln is hot")
    page.get_by_label("Message", exact=True).fill("Half a thou")
    page.get_by_role("link", name="New thread").click()
    expect(page.locator("#transcript")).to_contain_text("worth keeping")
    page.get_by_role("link", name="Chat", exact=True).click()
    expect(page.get_by_label("Message", exact=True)).to_have_value("Half a thou")


def test_a_source_shows_the_passage_that_matched(page, mind):
    filler = " ".join(f"On day {n} nothing much happened." for n in range(100))
    mind.memory.ingest([{"text": f"{filler} The spare key is under the heron. {filler}"}])
    say(page, "Where is the spare key?")
    page.get_by_role("link", name="Why this answer").click()
    expect(page.locator("section", has_text="Sources").locator("blockquote")).to_contain_text("under the heron")
    page.get_by_role("link", name="Read it all").click()
    expect(page.locator("#record")).to_contain_text(f"heron. {filler}")
