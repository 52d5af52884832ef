"""One family of errors, each worded for the user: the cause, then the remedy."""


class RelnotesError(Exception):
    """Something that the user can put right."""


class SourceError(RelnotesError):
    """A changelog, or a path to match, could not be read."""


class UsageError(RelnotesError):
    """A query or a range makes no sense."""


class MarksError(RelnotesError):
    """Marks could not be read or written."""


class TooLargeError(RelnotesError):
    """Input passes a size limit. It is no `SourceError`, so code that turns those into gaps lets it through."""


class DamagedCacheError(RelnotesError):
    """A cached catalog turned out to be unreadable. It is gone, so loading again rebuilds it."""


def reason(error: OSError) -> str:
    """The system's words for a failure, without its number and path."""
    return (error.strerror or str(error)).lower()
