"""Plumbing that every app shares."""
