"""Cai's method: a points rule for who has cancer now."""
