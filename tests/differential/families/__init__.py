"""The kinds of case. A family has these functions:

- `draw(random)` gives a case, which is plain data.
- `draw_large(random, size)`, if it has one, gives a case whose size is "large" or "huge".
- `simpler(case)`, if it has one, yields the cases to try in place of one that fails.
- `prepare(case, api)` gives an object whose `run()` makes the one call under test, whose `check()`
  compares the result with the reference, and whose `kernel` names the implementation.
"""

import importlib

# Each family, and the module that has it under that name.
FAMILIES = {
    "reorder": "rearranging",
    "concat": "rearranging",
    "shuffle": "rearranging",
    "eltwise": "elementwise",
    "binary": "elementwise",
    "prelu": "elementwise",
    "sum": "elementwise",
    "matmul": "products",
    "sparse_matmul": "products",
    "inner_product": "products",
    "convolution": "convolutions",
    "deconvolution": "convolutions",
    "depthwise_fusion": "convolutions",
    "pooling": "resizing",
    "resampling": "resizing",
    "reduction": "resizing",
    "softmax": "normalizations",
    "lrn": "normalizations",
    "batch_normalization": "normalizations",
    "layer_normalization": "normalizations",
    "group_normalization": "normalizations",
    "rnn": "recurrent",
    "graph_unary": "graph.elementwise",
    "graph_binary": "graph.elementwise",
    "graph_prelu": "graph.elementwise",
    "graph_reduction": "graph.elementwise",
    "graph_quantization": "graph.rearranging",
    "graph_rearranging": "graph.rearranging",
    "graph_batch_norm": "graph.normalizations",
    "graph_layer_norm": "graph.normalizations",
    "graph_group_norm": "graph.normalizations",
    "graph_softmax": "graph.normalizations",
    "graph_convolution": "graph.images",
    "graph_conv_transpose": "graph.images",
    "graph_pooling": "graph.images",
    "graph_interpolation": "graph.images",
    "graph_matmul": "graph.products",
    "graph_attention": "graph.products",
    "graph_gated_mlp": "graph.products",
}


def load(name):
    return getattr(importlib.import_module(f"{__name__}.{FAMILIES[name]}"), name.upper())
