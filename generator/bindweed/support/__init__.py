"""Plumbing that knows nothing of bindings: files, the cache, programs and the compiler."""
