"""From the state to lines of styled text."""
