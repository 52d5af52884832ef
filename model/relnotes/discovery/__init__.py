"""Which files of a tree hold notes."""
