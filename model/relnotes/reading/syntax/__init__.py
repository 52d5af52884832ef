"""One reader for each way of writing notes."""
