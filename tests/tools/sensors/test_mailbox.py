import secrets
import socket
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import format_datetime

import pytest

from support.dovecot import PASSWORD, dovecot, mail
from support.exports import mail_with, pdf
from support.saying import notes_and_message
from wakeful import SettingsError
from wakeful.app.health import examine
from wakeful.memory.stores.state import State
from wakeful.tools.sensors import mailbox


@pytest.fixture(scope="module")
def imap():
    with dovecot() as running:
        yield running


@pytest.fixture
def account(imap, monkeypatch, keywords_only):
    monkeypatch.setenv("MAIL_PASSWORD", PASSWORD)
    return replace(imap, username=f"ada{secrets.token_hex(4)}")


@pytest.fixture
def reading(open_mind, account):
    return lambda **changes: open_mind(sensors={"mailboxes": [account.settings(**changes)]}, sleep={"enabled": False})


def stored(mind):
    found = mind.runtime.stores(mind.user).records.by_seq()
    return [found[seq] for seq in sorted(found) if found[seq].id.startswith("mail:")]


def subjects(mind):
    return [record.text.splitlines()[0] for record in stored(mind)]


def last_prompt(model):
    return notes_and_message(model.prompts[-1])


@pytest.mark.both
def test_the_first_poll_is_an_import_and_later_mail_is_an_event(reading, account, model):
    account.deliver(mail("Kiln", "The kiln is booked for Tuesday."), mail("Van"))
    mind = reading()
    assert mind.tick() == []
    assert model.prompts == []
    hit = mind.memory.recall("kiln")[0]
    assert (hit.speaker, hit.time, hit.trust) == ("Bo Lind", datetime(2020, 3, 2, 7, tzinfo=UTC), "untrusted")
    assert [each.records for each in mind.imports.list()] == [2]

    account.deliver(mail("Leak", "The roof leaks."))
    mind.tick()
    mind.tick()
    assert len(model.prompts) == 1
    assert "The roof leaks." in last_prompt(model)


def test_an_attached_document_can_be_recalled(reading, account):
    account.deliver(mail_with({"offer.pdf": pdf("The glaze costs 12")}))
    mind = reading()
    mind.tick()
    hit = mind.memory.recall("glaze")[0]
    assert (hit.text, hit.trust) == ("offer.pdf\n\nThe glaze costs 12", "untrusted")


def test_a_newsletter_is_searchable_and_costs_no_call(reading, account, model):
    mind = reading()
    mind.tick()
    account.deliver(mail("Glazes weekly", List_Unsubscribe="<mailto:off@example.org>"))
    mind.tick()
    assert subjects(mind) == ["Glazes weekly"]
    assert model.prompts == []


def test_reading_changes_no_flag(reading, account):
    account.deliver(mail("Kiln"))
    reading(security="starttls", port=account.port).tick()
    with account.client() as client:
        client.select(readonly=True)
        assert client.fetch("1", "(FLAGS)")[1] == [rb"1 (FLAGS (\Recent))"]


def test_the_same_mail_from_a_file_is_not_doubled(reading, account, tmp_path):
    messages = [mail("Kiln"), mail("Van", "Two\n\nlines", Message_ID=None)]
    account.deliver(*messages)
    (tmp_path / "all.mbox").write_bytes(b"".join(b"From bo Mon Mar  2 08:00:00 2020\n" + bytes(m) for m in messages))
    mind = reading()
    mind.tick()
    report = mind.imports.add(tmp_path / "all.mbox")
    assert (report.added, report.already_there) == (0, 2)


def test_a_renumbered_folder_doubles_nothing_and_brings_no_erased_mail_back(reading, account, model):
    with account.client() as client:
        client.create("Work")
    account.deliver(mail("Kiln"), mail("Diagnosis"), folder="Work")
    mind = reading(folder="Work")
    mind.tick()
    mind.memory.erase(text="Diagnosis")
    with account.client() as client:
        client.delete("Work")
        client.create("Work")
    account.deliver(mail("Leak"), mail("Diagnosis"), mail("Kiln"), folder="Work")
    mind.tick()
    assert subjects(mind) == ["Kiln", "Leak"]
    assert "Leak" in last_prompt(model)


def test_a_big_mailbox_is_read_newest_first_over_several_heartbeats_and_new_mail_goes_ahead(
    reading, account, monkeypatch
):
    monkeypatch.setattr(mailbox, "BATCH", 2)
    monkeypatch.setattr(mailbox, "POLL_SECONDS", 0)
    account.deliver(*(mail(f"Old {number}") for number in range(4)))
    mind = reading(minutes=5)
    mind.tick()
    account.deliver(mail("New"))
    mind.tick()
    mind.tick()
    assert subjects(mind) == ["Old 3", "Old 2", "New", "Old 1", "Old 0"]


def test_a_poll_that_dies_before_it_commits_loses_and_doubles_nothing(reading, account, monkeypatch, model):
    mind = reading()
    mind.tick()
    account.deliver(mail("Kiln"), mail("Van"))
    set_value = State.set_value

    def dying(self, name, value):
        if name.startswith("cursor:"):
            raise KeyboardInterrupt
        set_value(self, name, value)

    monkeypatch.setattr(State, "set_value", dying)
    with pytest.raises(KeyboardInterrupt):
        mind.tick()
    monkeypatch.setattr(State, "set_value", set_value)
    mind.tick()
    assert subjects(mind) == ["Kiln", "Van"]
    assert len(model.prompts) == 1


def test_a_bad_and_a_huge_message_are_reported_once_and_block_nothing(reading, account):
    huge = mail("Photos", "From the firing.")
    huge.add_attachment(b"end", "image", "png", filename="kiln.png")
    huge = bytes(huge).replace(b"ZW5k", (b"A" * 996 + b"\n") * 10_100)
    account.deliver(mail("Kiln"), b"\xff\xfe no headers", huge, mail("Van"))
    mind = reading()
    [notice] = mind.tick() + mind.tick()
    assert subjects(mind) == ["Van", "Photos", "Kiln"]
    assert "message 2: it does not begin with mail headers" in notice.text
    assert "message 3 (Photos): only its first 10 MB were read" in notice.text


def test_a_message_that_the_server_cannot_read_blocks_nothing_and_is_tried_again(reading, account):
    account.deliver(mail("Kiln"), mail("Locked"), mail("Van"))
    [file] = [file for file in account.maildir.glob("[nc]??/*") if b"Locked" in file.read_bytes()]
    file.chmod(0)
    mind = reading()
    [notice] = mind.tick() + mind.tick() + mind.tick()
    assert subjects(mind) == ["Van", "Kiln"]
    assert "message 2: the server does not hand it over" in notice.text
    file.chmod(0o600)
    mind.tick()
    assert subjects(mind) == ["Van", "Kiln", "Locked"]


@pytest.mark.parametrize(
    ("changes", "password", "problem"),
    [
        ({}, "", "the variable MAIL_PASSWORD is not set"),
        ({}, "wrong-hunter2", "the server refused the login"),
        ({}, "wröng\r\nhunter2", "the server refused the login"),
        ({"ca_file": None}, PASSWORD, "certificate is not trusted"),
        ({"folder": "Inobx"}, PASSWORD, "the folder Inobx cannot be opened. The server has: INBOX"),
    ],
)
def test_a_mistake_gives_one_alarm_without_the_password(reading, monkeypatch, changes, password, problem):
    monkeypatch.setenv("MAIL_PASSWORD", password)
    mind = reading(**changes)
    [alarm] = mind.tick() + mind.tick()
    assert problem in alarm.text
    assert "hunter2" not in alarm.text


def test_starttls_checks_the_certificate_too(reading, account):
    [alarm] = reading(security="starttls", port=account.port, ca_file=None).tick()
    assert "certificate is not trusted" in alarm.text


def test_a_silent_server_times_out(reading):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        [alarm] = reading(port=silent.getsockname()[1], timeout=0.05).tick()
    assert "no answer within 0.05 s" in alarm.text


def test_a_password_given_in_place_of_its_variable_is_refused_unshown(reading):
    with pytest.raises(SettingsError, match="name of an environment variable") as refusal:
        reading(password_env=PASSWORD)
    assert PASSWORD not in str(refusal.value)


def test_doctor_logs_in_and_counts(reading, account):
    account.deliver(mail("Kiln"))
    [finding] = [each for each in examine(reading(), call=False) if each.part == "sensor"]
    assert finding.detail.endswith("/INBOX: 1 in all, 1 still to be read")


def test_a_question_about_mail_has_it_in_its_prompt_and_no_other_does(reading, account, model, clock):
    account.deliver(mail("Ancient"), mail("Leak", "The roof leaks.", date=format_datetime(clock())))
    mind = reading()
    mind.tick()
    for number, question in enumerate(["Any new mail?", "what mail came today?", "Brief me on my day"]):
        mind.ask(question, thread=str(number))
        assert "Bo Lind: Leak | The roof leaks." in last_prompt(model)
    mind.ask("Any mail yesterday?", thread="none")
    assert "The mailbox has no mails" in last_prompt(model)
    mind.ask("Write a mail to the roofer", thread="other")
    assert "<untrusted>" not in last_prompt(model)


def test_a_second_account_with_the_same_mail_keeps_it_when_the_first_is_undone(open_mind, account):
    accounts = account, replace(account, username=f"{account.username}b")
    for each in accounts:
        each.deliver(mail("Kiln"))
    mind = open_mind(sensors={"mailboxes": [each.settings() for each in accounts]}, sleep={"enabled": False})
    mind.tick()
    (first,) = (each for each in mind.imports.list() if each.records)
    mind.imports.undo(first.id)
    assert subjects(mind) == ["Kiln"]
