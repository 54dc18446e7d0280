"""Native memory as Python sees it: pointers, their elements, and scopes."""
