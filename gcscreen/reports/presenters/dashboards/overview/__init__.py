"""The Overview tab, a file for each of its parts, and its printable report."""
