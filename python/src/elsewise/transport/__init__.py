"""Everything between a batch of steps and the server's disk."""
