"""Errors for which another package than torch is at fault, or has to move."""
