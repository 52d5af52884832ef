"""Read sources outside the interface's process."""
