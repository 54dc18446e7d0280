"""A sample for each workaround of the RNNs."""

from ..families.recurrent import changed, plain_case
from .sample import Sample

INFERENCE, BACKWARD = "forward_inference", "backward"

# The steps, the batch, and the channels of the source and of the gates.
SMALL, USUAL = (3, 2, 5, 4), (20, 32, 256, 256)
ONE_STEP = 1, 32, 256, 256


def _case(*arguments, **keywords):
    return {"family": "rnn", "shift": 0, **plain_case(*arguments, **keywords)}


def _laid_out(case, layout, *names):
    return changed(case, layout=layout, of=names)


def _with_narrow_bias(sizes, cell="gru"):
    return changed(_case(cell, INFERENCE, sizes, type_name="bf16"), "bf16", of=["bias"])


def _with_slope(sizes, slope):
    case = _case("vanilla_rnn", BACKWARD, sizes)
    return case | {"options": case["options"] | {"activation": "eltwise_relu", "alpha": slope}}


def _int8(sizes, direction):
    return _case("lstm", INFERENCE, sizes, type_name="u8", direction=f"bidirectional_{direction}")


def _packed_from(sizes, layout):
    """s8 data gets packed weights. Their reorder comes before the call that is timed."""
    case = _case("lstm", INFERENCE, sizes, type_name="s8")
    return case | {"qparams": case["qparams"] | {"source": ("s8", layout)}}


def _in_place(cell, sizes):
    return _case(cell, INFERENCE, sizes) | {"in_place": True}


SAMPLES = {}

SAMPLES["augru_gradients"] = Sample(
    fault=_case("augru", BACKWARD, SMALL),
    cost=_case("augru", BACKWARD, USUAL),
    spared=_case("gru", BACKWARD, USUAL),
)
SAMPLES["rnn_16_bit_bias"] = Sample(
    fault=_with_narrow_bias((2, 2, 5, 32)),
    cost=_with_narrow_bias(USUAL),
    spared=_with_narrow_bias(USUAL, "lbr_gru"),
    isa="AVX512_CORE",
)
SAMPLES["rnn_16_bit_projection"] = Sample(
    fault=_case("lstm", BACKWARD, SMALL, type_name="bf16", projected=3),
    cost=_case("lstm", BACKWARD, USUAL, type_name="bf16", projected=128),
    direct=_case("lstm", BACKWARD, USUAL, type_name="bf16"),
    spared=_case("lstm", BACKWARD, USUAL, projected=128),
    isa="AVX512_CORE",
)
SAMPLES["rnn_brgemm_projection"] = Sample(
    fault=_case("lstm", INFERENCE, SMALL, type_name="bf16", projected=3),
    cost=_case("lstm", INFERENCE, USUAL, type_name="bf16", projected=128),
    isa="AVX512_CORE_BF16",
)
SAMPLES["rnn_absent_state"] = Sample(
    fault=_case("lstm", BACKWARD, SMALL, optional=()),
    cost=_case("lstm", BACKWARD, USUAL, optional=()),
    spared=_case("gru", BACKWARD, USUAL, optional=()),
)
SAMPLES["rnn_blocked_weights"] = Sample(
    fault=_laid_out(_case("lstm", INFERENCE, SMALL), "plain", "weights_iter"),
    cost=_laid_out(_case("lstm", INFERENCE, USUAL), "plain", "weights_iter"),
    direct=_laid_out(_case("lstm", INFERENCE, USUAL), "plain", "weights_iter", "weights_layer"),
    spared=_case("lstm", INFERENCE, USUAL),
)
SAMPLES["rnn_int8_sum"] = Sample(
    fault=_int8(SMALL, "sum"), cost=_int8(USUAL, "sum"), spared=_int8(USUAL, "concat")
)
SAMPLES["rnn_layouts"] = Sample(
    fault=_laid_out(_case("lstm", BACKWARD, SMALL), "swapped", "src_layer"),
    cost=_laid_out(_case("lstm", BACKWARD, USUAL), "swapped", "src_layer"),
    direct=_case("lstm", BACKWARD, USUAL),
    spared=_laid_out(_case("lstm", BACKWARD, USUAL), "swapped", "src_layer", "dst_layer"),
)
SAMPLES["rnn_negative_slope"] = Sample(
    fault=_with_slope(SMALL, -0.25), cost=_with_slope(USUAL, -0.25), spared=_with_slope(USUAL, 0.25)
)
SAMPLES["rnn_signed_states"] = Sample(
    fault=_case("lstm", INFERENCE, SMALL, type_name="s8"),
    cost=_case("lstm", INFERENCE, USUAL, type_name="s8"),
    spared=_case("lstm", INFERENCE, USUAL, type_name="u8"),
    isa="AVX512_CORE",
)
SAMPLES["rnn_state_in_place"] = Sample(
    fault=_in_place("gru", (1, 2, 5, 4)),
    cost=_in_place("gru", ONE_STEP),
    spared=_case("gru", INFERENCE, ONE_STEP),
)
SAMPLES["rnn_submemories"] = Sample(
    fault=_laid_out(_case("lstm", BACKWARD, SMALL), "plain rows", "src_layer"),
    cost=_laid_out(_case("lstm", BACKWARD, USUAL), "plain rows", "src_layer"),
    direct=_case("lstm", BACKWARD, USUAL),
    spared=_laid_out(_case("lstm", INFERENCE, USUAL), "gaps", "src_layer", "dst_layer"),
)
SAMPLES["rnn_transposed_int8_weights"] = Sample(
    fault=_packed_from(SMALL, "ldgoi"), cost=_packed_from(USUAL, "ldgoi"), isa="AVX512_CORE"
)
SAMPLES["rnn_wide_gru_source"] = Sample(
    fault=_case("gru", BACKWARD, (2, 64, 100, 16)) | {"scratchpad": True},
    cost=_case("gru", BACKWARD, (20, 32, 768, 128)),
    direct=_case("lbr_gru", BACKWARD, (20, 32, 768, 128)),
    spared=_case("gru", BACKWARD, (20, 32, 384, 128)),
)
SAMPLES["augru_split_batch"] = Sample(
    fault=_case("lbr_augru", INFERENCE, (1, 130, 64, 5)),
    cost=_case("lbr_augru", INFERENCE, (20, 128, 64, 64)),
    isa="AVX512_CORE",
)
