"""API findings: the uses in the user's code that resolve at the start of a range and break at its target."""
