"""The browser's state, without widgets."""
