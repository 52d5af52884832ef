"""Sample data: an invented library."""


class Router:
    def __init__(self, strict_slashes=True, redirect_slashes=True):
        self.routes = {}

    def add(self, path, handler):
        self.routes[path] = handler


def send_file(path, max_age=None):
    return path, max_age
