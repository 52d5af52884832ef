"""What each key does. A command changes the session and returns an effect, and never sees a screen or a widget."""
