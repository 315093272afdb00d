"""Fitting the two papers' methods to a programme's own data."""
