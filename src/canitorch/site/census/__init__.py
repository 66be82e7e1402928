"""The part of the site that follows from the census."""
