import pytest


@pytest.fixture
def mind(open_mind, make_sender):
    return open_mind(embedder="none", tools=[make_sender(approval=True)], heartbeat={"seconds": 3600})


@pytest.fixture
def service(serve, mind):
    return serve(mind)


@pytest.fixture
def api(service):
    return service.client()
