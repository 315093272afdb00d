"""The patient record, its one write path, and intake."""
