"""From keys to commands, and from effects to widgets."""
