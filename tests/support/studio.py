"""LangGraph's development server."""

import os
import shutil
import signal
import subprocess

import pytest
from langgraph_sdk import get_sync_client

from support.processes import BIN, ROOT, free_port, wait_for


@pytest.fixture
def studio(tmp_path):
    """`langgraph dev` on the project's own langgraph.json, in a folder where it may write."""
    (tmp_path / "app").mkdir()
    for file in ("langgraph.json", "app/hosted.py"):
        shutil.copy(ROOT / file, tmp_path / file)
    port, log = free_port(), tmp_path / "server.log"
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}
    command = [BIN / "langgraph", "dev", "--host", "127.0.0.1", "--port", str(port), "--no-browser", "--no-reload"]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=os.environ | quiet, stdout=output, stderr=output, start_new_session=True
        )
    with get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None) as client:

        def is_up():
            assert process.poll() is None, log.read_text()
            try:
                return client.assistants.search()
            except Exception:  # noqa: BLE001
                return None

        try:
            wait_for(is_up)
            client.url = f"http://127.0.0.1:{port}"
            yield client
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
