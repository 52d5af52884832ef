"""From two versions to a set of notes."""
