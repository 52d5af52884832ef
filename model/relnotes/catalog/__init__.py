"""All notes of a project in release order, indexed and cached."""
