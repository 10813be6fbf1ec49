"""The worker that steps, restores and draws a Gymnasium environment. It needs only NumPy and Gymnasium."""
