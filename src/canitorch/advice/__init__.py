"""Answers from stored data: why, api and check."""
