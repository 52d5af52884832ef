"""The command line and the browser. Nothing in this package is public API."""
