"""The frozen networks that turn a photo into regions, and the cache of what they compute."""
