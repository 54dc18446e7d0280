"""What runs if the shim does not load."""


def explain(error):
    raise ImportError("the depot is shut") from error
