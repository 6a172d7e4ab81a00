"""All that a model is taught beyond people's answers. `kinds` has the table of it."""
