"""Models that a programme supplies, and rules derived from its own screenings."""
