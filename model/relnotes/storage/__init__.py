"""Where files go, and how they are written safely."""
