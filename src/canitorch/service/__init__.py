"""Keeps a table current: new releases, scheduled runs, their news, and new projects."""
