"""Giving patients their results: the list, the sheets, and the record that they were told."""
