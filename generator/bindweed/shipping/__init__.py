"""From a preset to a wheel that can be published."""
