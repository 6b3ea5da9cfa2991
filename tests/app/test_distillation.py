import json

import pytest

from support.exports import gpt_conversation, gpt_message, mail, write
from support.openai_server import Say
from support.processes import wakeful
from support.saying import distilling, fact, values
from wakeful import InvalidInput

LEARNED = distilling(fact("user", "city", "Graz", "I live in Graz"))


@pytest.fixture
def export():
    talk = gpt_message("user", "I live in Graz. Which glaze suits stoneware?"), gpt_message("assistant", "Celadon.")
    write("past/offer.eml", mail("You live in Oslo now."))
    return write("past/conversations.json", [gpt_conversation(*talk)]).parent


@pytest.mark.both
def test_distilling_reads_only_the_users_own_words_and_fills_the_profile(mind, model, export):
    mind.imports.add(export)
    estimate = mind.estimate_distil()
    assert (estimate.records, estimate.calls, model.prompts) == (1, 1, [])
    model.script(LEARNED)
    assert mind.distil().calls == 1
    assert "Oslo" not in model.prompt
    assert values(mind.facts.profile()) == ["Graz"]
    assert mind.estimate_distil().records == 0


def test_the_consoles_button_learns_from_imports(serve, mind, model, export):
    mind.imports.add(export)
    model.script(LEARNED)
    assert serve(mind).client().post("/ui/distil").json()["text"] == "It read 1 record, and learned 1 fact."


def test_distilling_needs_a_model(open_mind):
    with pytest.raises(InvalidInput, match="needs a model"):
        open_mind(model=None).distil()


def test_the_import_command_offers_it_and_the_profile_command_shows_the_result(export, server, config):
    config.write_text(f'model = "local"\nbase_url = "{server.url}"')
    server.steps = [Say(LEARNED)]
    assert "1 model call. `wakeful distil` does it" in " ".join(wakeful("import", str(export)).stderr.split())
    assert "Facts learned: 1" in wakeful("distil", "--yes").stdout
    wakeful("profile", "pin", "user", "city")
    (shown,) = json.loads(wakeful("profile", "--json").stdout)
    assert (shown["value"], shown["pinned"]) == ("Graz", True)
