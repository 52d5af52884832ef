"""Sample data: an invented application that uses the invented packages of the bump."""

from quayside import Router, send_file
from tidewater_db import connect

router = Router(strict_slashes=False)
database = connect("berths.db", pool_size=8)


def chart(number: int) -> object:
    row = database.fetch_one("SELECT chart FROM berths WHERE number = ?", number)
    return send_file(row.chart, cache_timeout=3600)


router.add("/berths/{number}/chart", chart)
