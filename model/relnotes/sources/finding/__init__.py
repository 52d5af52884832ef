"""Which files of a project or folder hold release notes. The same rules serve the disk, git and GitHub."""
