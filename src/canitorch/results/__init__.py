"""Observations, statuses, the store, merging and comparing."""
