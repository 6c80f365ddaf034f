"""The one pyuvm environment, and the tests that every toplevel inherits."""
