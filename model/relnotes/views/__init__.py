"""What one project shows."""
