"""Boxes for data that has none, from an open-vocabulary detector. Only `san label` needs this."""
