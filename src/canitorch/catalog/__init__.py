"""Reads case files without running them."""
