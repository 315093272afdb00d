"""The pages that show the audit trail, with the names of the staff and patients in it."""
