"""Repositories through GitHub's REST API, which allows 60 requests an hour without a token."""
