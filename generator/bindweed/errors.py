"""The failure that the command line reports as a message, without a traceback."""


class BindweedError(Exception):
    """Bad input or a missing tool. The message names the cause and the place."""
