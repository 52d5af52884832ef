"""Sample data: an invented library."""


class Router:
    def __init__(self, strict_slashes=True):
        self.routes = {}

    def add(self, path, handler):
        self.routes[path] = handler


def send_file(path, cache_timeout=None):
    return path, cache_timeout
