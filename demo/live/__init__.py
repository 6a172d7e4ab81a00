"""Training from the page: a queue of jobs, and the subprocess that runs one."""
