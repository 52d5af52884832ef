"""GitHub: the pages of its site, and its Releases, for which its API allows 60 requests an hour without a token."""
