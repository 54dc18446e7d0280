"""The parts of the rarer casters that are simpler in Python. Each loads on first use."""
