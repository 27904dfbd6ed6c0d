"""The runner of the file tests."""
