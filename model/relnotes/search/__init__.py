"""The query language, and how it is answered from the index."""
