"""A web site on the loopback address."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site(ThreadingHTTPServer):
    """`pages` maps a path to HTML, or to (status, headers, chunks of the body)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.visits = []
        self.hosts = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.visits.append(self.path)
        self.server.hosts.append(self.headers["Host"])
        page = self.server.pages.get(self.path.partition("?")[0], (404, {}, []))
        if isinstance(page, str):
            html = f"<html><body><nav>Menu</nav><article><p>{page}</p></article></body></html>"
            page = 200, {"Content-Type": "text/html; charset=utf-8"}, [html.encode()]
        status, headers, chunks = page
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            for chunk in chunks:
                self.wfile.write(chunk)
