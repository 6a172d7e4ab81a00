"""Data sets: the one record that every reader yields, its boxes, and downloads."""
