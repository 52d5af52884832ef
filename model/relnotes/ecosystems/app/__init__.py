"""Programs that are pinned by a version alone: under a Renovate comment, in a git address, or by a chart."""
