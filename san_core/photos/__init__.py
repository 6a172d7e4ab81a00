"""From a photo's file to its pixels and its identity."""
