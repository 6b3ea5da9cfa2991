import subprocess

import pytest

from support.processes import BIN


@pytest.mark.parametrize(("phase", "mode"), [("coverage", "negative"), ("fuzzing", "positive")])
def test_schemathesis_finds_no_server_error_and_no_answer_off_the_schema(serve, open_mind, phase, mode):
    mind = open_mind(embedder="none", service={"requests_per_minute": 10**6}, heartbeat={"seconds": 3600})
    mind.ask("My dog is called Biscuit")
    service = serve(mind)
    options = {
        "--header": f"Authorization: Bearer {service.key()}",
        "--checks": "not_a_server_error,response_schema_conformance,status_code_conformance",
        "--phases": phase,
        "--mode": mode,
        "--max-examples": "12",
        "--exclude-path": "/api/live",  # it never ends
        "--seed": "1",
        "--suppress-health-check": "filter_too_much,too_slow",  # these judge the generator, not the service
    }
    arguments = [f"{name}={value}" for name, value in options.items()]
    command = [BIN / "schemathesis", "run", f"{service.url}/openapi.json", *arguments]
    # Where Hypothesis sees CI's variables, its CI profile overrides the health checks named above.
    done = subprocess.run(command, capture_output=True, env={"PYTHONUTF8": "1"})
    assert done.returncode == 0, done.stdout.decode()
    assert b"generated" in done.stdout
