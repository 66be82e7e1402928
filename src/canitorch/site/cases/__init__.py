"""The part of the site that follows from the cases and their results."""
