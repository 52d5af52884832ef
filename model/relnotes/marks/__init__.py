"""Bookmarks, statuses and comments."""
