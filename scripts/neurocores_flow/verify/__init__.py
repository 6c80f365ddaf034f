"""Streams a table through the RTL of a model, and holds each result to the integer model."""
