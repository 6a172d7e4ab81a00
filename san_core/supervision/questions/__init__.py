"""The functions that make one question each. `supervision.kinds` lists them."""
