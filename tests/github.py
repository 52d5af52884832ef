"""A loopback server that answers as GitHub's REST documentation says."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit


class GitHub(ThreadingHTTPServer):
    """Serves the repository `org/ferry`, and its files under `/plain/` too. `script` holds answers to give first."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.releases = []
        self.branch = "main"
        self.last_page = 100
        self.script = []
        self.requests = []
        self.statuses = []
        self.before_file = lambda path: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def answer(self, url, headers):
        path, query = unquote(url.path), {key: value for key, (value,) in parse_qs(url.query).items()}
        if self.script:
            return self.script.pop(0)
        if path.removeprefix("/plain/") in self.files:
            return 200, {}, self.files[path.removeprefix("/plain/")]
        if path == "/repos/org/ferry/releases":
            page, size = int(query.get("page", 1)), min(100, int(query.get("per_page", 30)))
            more = {"Link": f'<{self.url}{path}?per_page={size}&page={page + 1}>; rel="next"'}
            body = json.dumps(self.releases[(page - 1) * size : page * size])
            return (
                (422, {}, "{}")
                if page > self.last_page
                else (200, more if page * size < len(self.releases) else {}, body)
            )
        if path.startswith("/repos/org/ferry/contents") and query.get("ref", self.branch) == self.branch:
            return self._contents(path.removeprefix("/repos/org/ferry/contents").strip("/"), headers)
        return 404, {}, "{}"

    def _contents(self, path, headers):
        if path in self.files:
            self.before_file(path)
            return 200, {}, self.files[path] if "raw" in headers["accept"] else json.dumps({"content": ""})
        listing = {}
        for name, text in self.files.items():
            if name.startswith(folder := f"{path}/".lstrip("/")):
                child, is_folder, _ = name.removeprefix(folder).partition("/")
                listing[child] = {
                    "name": child,
                    "type": "dir" if is_folder else "file",
                    "size": len(text),
                    "sha": _hash(text),
                }
        return (200, {}, json.dumps(list(listing.values()))) if listing else (404, {}, "{}")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, body = self.server.answer(urlsplit(self.path), self.headers)
        etag = f'"{_hash(body)}"'
        if status == 200 and self.headers["if-none-match"] == etag:
            status, body = 304, ""
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in {"ETag": etag, "Content-Length": len(body.encode()), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


def _hash(text):
    return hashlib.sha1(text.encode()).hexdigest()
