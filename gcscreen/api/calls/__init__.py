"""The API's calls, a module for each subject."""

from gcscreen.api.calls import correcting, report, scoring, screenings, standards, storing

__all__ = ["correcting", "report", "scoring", "screenings", "standards", "storing"]
