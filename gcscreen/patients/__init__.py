"""Who a patient is, and how one is found."""
