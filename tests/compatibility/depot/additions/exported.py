"""What is imported only on first use."""

import depot

depot.started.append(("exported", None))


def hours():
    return depot.opening_hour(), depot._private.closing_hour()


def main():
    print("open from {} to {}".format(*hours()))
