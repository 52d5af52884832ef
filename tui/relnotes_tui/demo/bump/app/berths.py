"""Sample data: an invented application that uses the invented packages of the bump."""

from quayside import Router, send_file
from tidewater_db import connect, quote_name

router = Router(strict_slashes=False)
database = connect("berths.db", pool_size=8)


def chart(harbour: str, number: int) -> object:
    table = quote_name(harbour)
    row = database.fetch_one(f"SELECT chart FROM {table} WHERE berth = ?", number)
    return send_file(row.chart, cache_timeout=3600)


router.add("/{harbour}/{number}/chart", chart)
