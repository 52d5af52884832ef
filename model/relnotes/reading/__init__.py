"""Turn the text of one document into releases and notes."""
