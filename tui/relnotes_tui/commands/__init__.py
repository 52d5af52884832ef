"""What each action of the key table does. The module names match its groups."""
