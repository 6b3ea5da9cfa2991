"""How soon after the first sentence's end the first checked words arrive, from a server that writes slowly."""

import json
import os
import statistics
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openai
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from wakeful import Mind, MindMiddleware, create_graph

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.service import Served

SENTENCE = "The river runs past the old mill and under the stone bridge before the town."
WORDS, SECONDS, RUNS = SENTENCE.split() * 20, 10, 5
ASK = {"messages": [{"role": "user", "content": "Describe the river."}]}


class Slow(BaseHTTPRequestHandler):
    sentence_ended = 0.0

    def log_message(self, *_):
        pass

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for number, word in enumerate(WORDS, 1):
            time.sleep(SECONDS / len(WORDS))
            self.send({"role": "assistant", "content": f" {word}"}, None)
            if number == len(SENTENCE.split()):
                Slow.sentence_ended = time.perf_counter()
        self.send({}, "stop")
        self.wfile.write(b"data: [DONE]\n\n")

    def send(self, delta, finish):
        chunk = {"id": "1", "model": "slow", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())


def delay(pieces):
    arrivals = [time.perf_counter() for piece in pieces if piece]
    return arrivals[0] - Slow.sentence_ended


def main():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Slow)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    with tempfile.TemporaryDirectory() as home, Mind(home, model="slow", base_url=url) as mind, Served(mind) as service:
        mind.rules.add("Never mention Osprey")
        client = openai.OpenAI(base_url=f"{service.url}/v1", api_key=service.key())
        agent = create_agent(ChatOpenAI(model="slow", base_url=url, api_key="none"), middleware=[MindMiddleware(mind)])
        ways = {
            "Python": lambda: (event.text for event in mind.stream("Describe the river.", os.urandom(4).hex())),
            "the OpenAI endpoint": lambda: (
                chunk.choices[0].delta.content
                for chunk in client.chat.completions.create(model="m", stream=True, **ASK)
            ),
            "the graph": lambda: (chunk.text for chunk, _ in create_graph(mind).stream(ASK, stream_mode="messages")),
            "the middleware": lambda: (chunk.text for chunk, _ in agent.stream(ASK, stream_mode="messages")),
        }
        for name, pieces in ways.items():
            print(f"{name}: {statistics.median(delay(pieces()) for _ in range(RUNS)) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
