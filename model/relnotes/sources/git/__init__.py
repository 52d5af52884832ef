"""Repositories, through the user's own git."""
