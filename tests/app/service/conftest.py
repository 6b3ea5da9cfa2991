import threading

import openai
import pytest

from wakeful.app import scheduler


@pytest.fixture
def mind(open_mind, make_sender):
    return open_mind(embedder="none", tools=[make_sender(approval=True)], heartbeat={"seconds": 3600})


@pytest.fixture
def service(serve, mind, monkeypatch):
    """A service whose one heartbeat is over. Otherwise it could begin work on a goal that the test is setting up."""
    ticked, visit = threading.Event(), scheduler.visit

    def noted_visit(runtime, user):
        notices = visit(runtime, user)
        ticked.set()
        return notices

    monkeypatch.setattr(scheduler, "visit", noted_visit)
    monkeypatch.setattr(scheduler, "PAUSE_SECONDS", 3600)
    served = serve(mind)
    assert ticked.wait(120)
    return served


@pytest.fixture
def api(service):
    return service.client()


@pytest.fixture
def client(service):
    with openai.OpenAI(base_url=f"{service.url}/v1", api_key=service.key(), max_retries=0) as opened:
        yield opened
