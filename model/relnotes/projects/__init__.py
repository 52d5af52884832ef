"""Which documents make a project, and what it is called."""
