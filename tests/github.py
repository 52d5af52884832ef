"""A loopback server that answers as GitHub's REST documentation says."""

import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

NOT_FOUND = (404, {}, '{"message": "Not Found"}')


class Link(str):
    """In `files`, a symbolic link to this path."""


class Submodule(str):
    """In `files`, another repository."""


class GitHub(ThreadingHTTPServer):
    """Serves the repository `org/ferry`, and its files under `/plain/` too."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.branch = "main"
        self.files = {}
        self.releases = []  # newest first; each has a tag
        self.commits = {}  # oldest first: each tag, and the messages of the commits that it adds
        self.branch_after = None  # the last tag that the branch holds; by default all
        self.cuts_trees = False
        self.last_page = 100
        self.limit = 5000
        self.script = []  # answers to give first: each a status, headers and a body
        self.refusals = {}  # answers to every path that holds these words
        self.requests = []
        self.statuses = []
        self.before_file = lambda path: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def asked(self, words):
        return [path for path, _ in self.requests if words in path]

    def answer(self, url):
        path, query = unquote(url.path), dict(parse_qsl(url.query))
        if self.script:
            return self.script.pop(0)
        if refusal := next((answer for words, answer in self.refusals.items() if words in path), None):
            return refusal
        if path.removeprefix("/plain/") in self.files:
            return 200, {}, self.files[path.removeprefix("/plain/")]
        left = self.limit - len(self.requests)
        status, headers, body = self._route(path, query) if left >= 0 else (403, {}, "API rate limit exceeded")
        budget = {"X-RateLimit-Remaining": max(left, 0), "X-RateLimit-Reset": int(time.time()) + 3600}
        return status, headers | budget, body if isinstance(body, str) else json.dumps(body)

    def _route(self, path, query):
        match path.partition("/repos/org/ferry/")[2].split("/"):
            case ["git", "trees", *name]:
                return self._tree("/".join(name), "recursive" in query)
            case ["git", "blobs", object_id]:
                return self._file(next((name for name, text in self.files.items() if _id(text) == object_id), None))
            case ["contents", *name] if query["ref"] == self.branch:
                return self._file("/".join(name))
            case ["git", "matching-refs", "tags", *_]:
                return 200, {}, [{"ref": f"refs/tags/{tag}", "object": {"sha": _id(tag)}} for tag in self._tags()]
            case ["releases"]:
                return self._page(self.releases, path, query)
            case ["releases", "tags", *tag]:
                return next(((200, {}, one) for one in self.releases if one["tag_name"] == "/".join(tag)), NOT_FOUND)
            case ["commits"]:
                return self._page(self._commits_up_to(query["sha"])[::-1], path, query)
            case ["compare", *sides]:
                before, after = map(self._commits_up_to, "/".join(sides).split("..."))
                status = "ahead" if len(after) >= len(before) else "behind"
                return 200, {}, {"status": status, "commits": after[len(before) :]}
        return NOT_FOUND

    def _tags(self):
        return [*self.commits, *(one["tag_name"] for one in self.releases if not one.get("draft"))]

    def _commits_up_to(self, ref):
        last = self.branch_after if ref == self.branch else ref
        tags = list(self.commits)
        held = tags[: tags.index(last) + 1] if last in tags else tags
        return [
            {"commit": {"message": message}, "parents": [{}] * (2 if message.startswith("Merge") else 1)}
            for tag in held
            for message in self.commits[tag]
        ]

    def _file(self, path):
        if path not in self.files:
            return NOT_FOUND
        self.before_file(path)
        return 200, {}, self.files[path]

    def _tree(self, name, is_recursive):
        folders = {path[:end] for path in self.files for end, letter in enumerate(path) if letter == "/"}
        starts = {"HEAD": "", self.branch: ""} | {_id(folder): f"{folder}/" for folder in folders}
        if name not in starts:
            return NOT_FOUND
        modes = {Link: "120000", Submodule: "160000", str: "100644"}
        items = [(folder, "040000", _id(folder)) for folder in folders]
        items += [(path, modes[type(text)], _id(text)) for path, text in self.files.items()]
        nodes = [
            {"path": inner, "mode": mode, "sha": object_id}
            for path, mode, object_id in sorted(items)
            if path.startswith(starts[name])
            if "/" not in (inner := path.removeprefix(starts[name])) or is_recursive
        ]
        is_cut = is_recursive and self.cuts_trees
        return 200, {}, {"tree": nodes[:1] if is_cut else nodes, "truncated": is_cut}

    def _page(self, items, path, query):
        page, size = int(query.get("page", 1)), min(100, int(query.get("per_page", 30)))
        if page > self.last_page:
            return 422, {}, "{}"
        more = {"Link": f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'}
        return 200, more if page * size < len(items) else {}, items[(page - 1) * size : page * size]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, body = self.server.answer(urlsplit(self.path))
        data = body.encode() if isinstance(body, str) else body
        etag = f'"{hashlib.sha1(data).hexdigest()}"'
        if status == 200 and self.headers["if-none-match"] == etag:
            status, data = 304, b""
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in {"ETag": etag, "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def _id(text):
    return hashlib.sha1(b"blob %d\0%s" % (len(text.encode()), text.encode())).hexdigest()
