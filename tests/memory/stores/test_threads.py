import pytest

from wakeful import InvalidInput, NotFound

pytestmark = [pytest.mark.usefixtures("keywords_only"), pytest.mark.both]


def test_a_title_is_the_first_message_until_one_is_given(mind):
    mind.ask("Plan the\ntrip to " + "Ulm " * 30, "a")
    mind.ask("And back?", "a")
    (thread,) = mind.episodes.threads()
    assert (thread.title[:24], len(thread.title)) == ("Plan the trip to Ulm Ulm", 60)
    assert mind.episodes.rename("a", " Ulm\n trip ").title == "Ulm trip"
    assert mind.episodes.rename("a", None) == thread
    with pytest.raises(InvalidInput):
        mind.episodes.rename("a", " ")
    with pytest.raises(NotFound):
        mind.for_user("bo").episodes.rename("a", "Mine")


@pytest.mark.parametrize("choice", [{"thread": "a"}, {"text": "trip"}])
def test_a_title_goes_with_the_last_of_its_threads_messages(mind, choice):
    mind.ask("Plan the trip", "a")
    mind.episodes.rename("a", "Ulm")
    mind.memory.erase(**choice)
    mind.ask("Something new", "a")
    assert [thread.title for thread in mind.episodes.threads()] == ["Something new"]


def test_episodes_are_found_by_all_the_words_of_a_query(mind, model):
    model.script("Grüße aus KÖLN.", "Noted.")
    for text in ("Who are you?", "The kiln is 100% hot", "The kiln is cold", "thanks"):
        mind.ask(text)

    def found(query):
        return [episode.message for episode in mind.episodes.list(query=query)]

    assert found("kilns") == ["The kiln is cold", "The kiln is 100% hot"]
    assert found("cold kiln") == ["The kiln is cold"]
    assert found("köln") == found("who are") == ["Who are you?"]
    assert found("thank") == ["thanks"]
    assert found("%") == ["The kiln is 100% hot"]
    assert mind.for_user("bo").episodes.list(query="kiln") == []
