"""PHP packages."""
