"""Signing in, and who may give access to whom."""
