"""Write a selection as text, Markdown, JSON or CSV."""
