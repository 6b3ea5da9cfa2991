"""An upload shows its progress, can be cancelled, and leaves nothing behind if it is interrupted."""

import socket
import threading
from concurrent import futures

import pytest
from playwright.sync_api import expect

from support.browser import press, visit
from support.processes import python, wait_for
from support.slow_models import Held
from wakeful.app.service.uploads import Upload, Uploads
from wakeful.tools.threads import start

ROWS = "\n".join(["text", *(f"Pot {number} is glazed" for number in range(2000))]).encode()


@pytest.fixture
def halfway(monkeypatch, mind):
    """Holds an import once it has stored some records, until this is set."""
    go_on, advance = threading.Event(), Upload.advance

    def held(upload, stage, done, total):
        advance(upload, stage, done, total)
        if stage == "storing" and mind.imports.list():
            go_on.wait(60)

    monkeypatch.setattr(Upload, "advance", held)
    yield go_on
    go_on.set()


def left_behind(mind):
    return [*mind.imports.list(), *mind.memory.recall("pot"), *mind.home.glob("uploads/*")]


def upload(page, name):
    visit(page, "/ui/imports")
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "text/csv", "buffer": ROWS})
    press(page, "Import")
    expect(page.get_by_role("progressbar", name="Reading")).to_be_visible()


def test_an_import_shows_its_progress_and_is_cancelled(page, mind, halfway):
    name = "<img src=x onerror=alert(1)>.csv"
    upload(page, name)
    expect(page.locator(".running")).to_contain_text(name)
    wait_for(mind.imports.list)
    press(page, "Cancel")
    expect(page.locator(".running")).to_contain_text("Cancelling")
    halfway.set()
    expect(page.locator(".running")).to_have_count(0)
    expect(page.locator("#outcome")).to_contain_text(f"{name} is cancelled")
    assert left_behind(mind) == []


def test_cancelling_an_import_leaves_a_running_turn_alone(mind, model, api, halfway):
    sending = start(lambda: api.post("/api/imports?name=a.csv", content=ROWS))
    wait_for(mind.imports.list)
    with Held("Here.") as hung:
        model.script(hung)
        turn = start(lambda: mind.ask("Are you there?"))
        assert hung.asked.wait(30)
        api.delete(f"/api/uploads/{api.get('/api/uploads').json()['items'][0]['id']}")
        halfway.set()
        assert not futures.wait([sending], 1).done
    assert (turn.result().text, sending.result().status_code, mind.imports.list()) == ("Here.", 409, [])


def test_an_import_goes_on_when_its_page_is_left_and_reports_to_the_inbox(page, halfway):
    upload(page, "pots.csv")
    visit(page, "/ui/inbox")
    halfway.set()
    expect(page.locator("#list")).to_contain_text("The import of pots.csv has ended. Records added: 2,000.")


def test_an_upload_whose_connection_breaks_leaves_nothing(service, mind, api):
    head = f"POST /api/imports?name=a.csv HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {service.key()}"
    with socket.create_connection(("127.0.0.1", service.port)) as connection:
        connection.sendall(f"{head}\r\nContent-Length: {2 * len(ROWS)}\r\n\r\n".encode() + ROWS)
        wait_for(lambda: [each["done"] for each in api.get("/api/uploads").json()["items"]] == [len(ROWS)])
        (running,) = api.get("/api/uploads").json()["items"]
        assert service.client("bo").delete(f"/api/uploads/{running['id']}").status_code == 404
    wait_for(lambda: not api.get("/api/uploads").json()["items"])
    assert left_behind(mind) == []


def test_an_import_that_a_shutdown_meets_leaves_nothing(service, mind, api, halfway):
    sending = start(lambda: api.post("/api/imports?name=a.csv", content=ROWS))
    wait_for(mind.imports.list)
    service.app.state.service.stopping.set()
    halfway.set()
    assert "nothing of the import is kept" in sending.result().json()["error"]["message"]
    assert left_behind(mind) == []


def test_an_import_whose_process_is_killed_is_cleared_at_the_next_start(serve, mind):
    code = """
        import sys, threading, wakeful
        from wakeful.app.service.uploads import Uploads
        mind = wakeful.Mind(embedder="none").for_user("bo")
        upload = Uploads(mind, threading.Event()).begin(mind, "a.csv")
        upload.path.write_text("text\\n" + "\\n".join(f"Pot {n}" for n in range(2000)))
        mind.imports.add(upload.path, progress=lambda _: mind.imports.list() and input("storing\\n"))
    """
    bo = mind.for_user("bo")
    with python(code) as process:
        process.stdout.readline()
        serve(mind)
        assert [each.finished for each in bo.imports.list()] == [False]  # it is still another process's
        process.kill()
    serve(mind)
    assert left_behind(bo) == []
    assert "a.csv was interrupted" in bo.notices.list()[0].text


def test_an_upload_whose_owner_was_never_written_is_cleared_at_the_next_start(mind):
    folder = mind.home / "uploads" / "cut-short"
    folder.mkdir(parents=True)
    (folder / ".user").touch()  # as a full disk leaves it
    Uploads(mind, threading.Event()).clear_abandoned()
    assert not folder.exists()
