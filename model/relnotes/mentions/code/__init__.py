"""From source code to the names that it takes from each library, and the notes that name them."""
