"""Trace what the user's code takes from its libraries."""
