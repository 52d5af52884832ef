"""What the user's files and a package's two trees show about an upgrade."""
