"""The tabs under Research: the tables of the paper, on local patients."""
