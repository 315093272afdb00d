"""Dashboards and the report: figures from the counts that each save keeps."""
