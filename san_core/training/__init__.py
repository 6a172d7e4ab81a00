"""From a data set and a recipe to a checkpoint. Start at `loop`."""
