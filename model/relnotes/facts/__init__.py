"""What a note says about itself: kind, alerts, references, authors and groups."""
