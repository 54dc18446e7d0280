"""What the classes, enums and functions of a generated package are made of."""
