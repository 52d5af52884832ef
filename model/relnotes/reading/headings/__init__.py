"""Which lines head a release, and what they say."""
