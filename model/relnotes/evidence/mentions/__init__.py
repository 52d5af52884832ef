"""Match notes against the user's code and settings."""
