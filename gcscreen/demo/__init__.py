"""A believable programme of synthetic patients, in a database of its own."""
