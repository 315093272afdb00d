"""What the papers and guidelines say, in plain Python: no Django, I/O or clock."""
