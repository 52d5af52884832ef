"""From the user's files to a set of notes."""
