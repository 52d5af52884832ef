"""HTTP, programs, git commands and clones."""
