"""One folder for each ecosystem, and what their readers and look-ups share."""
