"""Clinics, their staff, and what each role may do."""
