"""The evidence that the testbenches would catch a bug: gates, and one report of them."""
