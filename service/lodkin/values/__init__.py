"""The plain typed values through which the stages meet."""
