#include "signature.hpp"

namespace dnnl::guards {
namespace {

struct Name {
    int key;
    const char *text;
};

#define NAME(suffix) \
    Name { DNNL_ARG_##suffix, "DNNL_ARG_" #suffix }
#define WITH_DIFF(suffix) NAME(suffix), NAME(DIFF_##suffix)

constexpr Name rnn_names[] = {
    WITH_DIFF(SRC_LAYER),          WITH_DIFF(SRC_ITER),        WITH_DIFF(SRC_ITER_C),
    WITH_DIFF(DST_LAYER),          WITH_DIFF(DST_ITER),        WITH_DIFF(DST_ITER_C),
    WITH_DIFF(WEIGHTS_LAYER),      WITH_DIFF(WEIGHTS_ITER),    WITH_DIFF(WEIGHTS_PEEPHOLE),
    WITH_DIFF(WEIGHTS_PROJECTION), WITH_DIFF(AUGRU_ATTENTION),
};

constexpr Name names[] = {
    WITH_DIFF(SRC),
    WITH_DIFF(SRC_1),
    WITH_DIFF(SRC_2),
    WITH_DIFF(SRC_3),
    WITH_DIFF(DST),
    WITH_DIFF(DST_1),
    WITH_DIFF(DST_2),
    WITH_DIFF(BIAS),
    WITH_DIFF(WEIGHTS),
    WITH_DIFF(WEIGHTS_1),
    WITH_DIFF(WEIGHTS_2),
    WITH_DIFF(WEIGHTS_3),
    WITH_DIFF(SCALE),
    WITH_DIFF(SHIFT),
    NAME(MEAN),
    NAME(VARIANCE),
    NAME(WORKSPACE),
    NAME(SCRATCHPAD),
#ifdef DNNL_ARG_ATTR_DROPOUT_SEED
    NAME(ATTR_DROPOUT_MASK),
    NAME(ATTR_DROPOUT_PROBABILITY),
    NAME(ATTR_DROPOUT_SEED),
#endif
#ifdef DNNL_ARG_ATTR_DROPOUT_OFFSET
    NAME(ATTR_DROPOUT_OFFSET),
#endif
#ifdef DNNL_ARG_ATTR_ROUNDING_SEED
    NAME(ATTR_ROUNDING_SEED),
#endif
};

// The bits that are joined to another argument with `|`.
constexpr Name prefixes[] = {
    NAME(ATTR_POST_OP_DW),
    NAME(ATTR_SCALES),
    NAME(ATTR_ZERO_POINTS),
#ifdef DNNL_ARG_ATTR_PRECOMPUTED_REDUCTIONS
    NAME(ATTR_PRECOMPUTED_REDUCTIONS),
#endif
};

}  // namespace

std::string spell_argument(int key, dnnl_primitive_kind_t kind) {
    const auto join = [&](const std::string &prefix, int rest) {
        const std::string tail = spell_argument(rest, kind);
        return tail.empty() ? tail : prefix + " | " + tail;
    };
    if (kind == dnnl_rnn)
        for (const Name &name : rnn_names)
            if (name.key == key) return name.text;
    if (kind == dnnl_binary && key == DNNL_ARG_SRC_0) return "DNNL_ARG_SRC_0";
    for (const Name &name : names)
        if (name.key == key) return name.text;

    if (key <= 0) return "";
    if (key >= DNNL_ARG_MULTIPLE_SRC && key < DNNL_ARG_ATTR_SCALES)
        return "DNNL_ARG_MULTIPLE_SRC + " + std::to_string(key - DNNL_ARG_MULTIPLE_SRC);
    if (const int base = DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE; key >= base)
        return join("DNNL_ARG_ATTR_MULTIPLE_POST_OP(" + std::to_string(key / base - 1) + ")",
                    key % base);
    for (const Name &prefix : prefixes)
        if (key & prefix.key) return join(prefix.text, key & ~prefix.key);
    return "";
}

std::string Signature::name_of(int key) const {
    const std::string name = spell_argument(key, kind);
    return name.empty() ? "argument " + std::to_string(key) : name;
}

}  // namespace dnnl::guards
