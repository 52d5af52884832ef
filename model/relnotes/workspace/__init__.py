"""What all projects show together."""
