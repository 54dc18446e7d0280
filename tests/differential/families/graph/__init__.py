"""Cases of the graph API, which all have one form.

- "tensors" has a type, dimensions and options for each id. See `drafts.Draft.tensor`.
- "ops" has a kind, input ids, output ids and attributes for each op, producers first.
- "times", if present, is how often a tensor with the option "repeat" repeats along that axis.
- "fpmath", if present, is the graph's math mode, which then applies to integers too.
- "in_place", if present, shares a buffer wherever a compiled partition offers that.
"""
