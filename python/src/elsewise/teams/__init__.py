"""Several agents in one environment. Each has a run of its own, and each of its steps says which turn it was."""
