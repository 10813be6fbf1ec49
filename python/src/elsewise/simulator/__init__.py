"""The worker that steps, restores and draws a Gymnasium environment for the search. It needs only NumPy and Gymnasium."""
