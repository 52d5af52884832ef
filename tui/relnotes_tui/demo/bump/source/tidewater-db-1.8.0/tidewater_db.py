"""Sample data: an invented library."""


class Connection:
    def fetch_one(self, query, *values):
        return None


def connect(path, pool_size=4, autocommit=True) -> Connection:
    return Connection()


def quote_name(name):
    return f'"{name}"'
