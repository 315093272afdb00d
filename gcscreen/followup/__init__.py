"""From recommendation to diagnosis and recall."""
