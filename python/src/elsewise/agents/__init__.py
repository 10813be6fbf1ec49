"""The agent as a function from raw observations to raw outputs: the source of labels, and the witness."""
