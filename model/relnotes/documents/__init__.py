"""A file of notes, and a tree of files that may hold some."""
