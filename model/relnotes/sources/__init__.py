"""Find, fetch and decode the documents that a source names."""
