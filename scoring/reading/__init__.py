"""From what people and laboratory systems write to canonical records."""
