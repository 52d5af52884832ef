"""Git commands, and the partial clones in the cache."""
