"""Running tools and keeping their results: processes, the pool and the cache."""
