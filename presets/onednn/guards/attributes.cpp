#include "attributes.hpp"

#include <string_view>

#include <oneapi/dnnl/dnnl_debug.h>

#include "hooks.hpp"

namespace dnnl::guards {
namespace {

std::int64_t number(NamedArguments setting, const char *name, std::int64_t otherwise = 0) {
    for (const auto &each : setting)
        if (each.name == name && each.number) return *each.number;
    return otherwise;
}

Values quantization(NamedArguments setting, dnnl_data_type_t usual_type, bool is_host_scalar) {
    Values values{dnnl_data_type_t(number(setting, "data_type", usual_type))};
    values.source = number(setting, "arg");
    values.mask = number(setting, "mask");
    for (const auto &each : setting)
        if (const auto *groups = each.as<memory::dims>()) values.groups = *groups;
    values.is_host_scalar = is_host_scalar || number(setting, "is_on_host");
    // oneDNN computes the scales itself in every quantization_mode after undef and static_sazp.
    values.mode = number(setting, "qmode", values.mode);
    values.is_output = values.mode > 1;
    return values;
}

#ifdef DNNL_ARG_ATTR_DROPOUT_SEED
void note_dropout(Tables &tables, NamedArguments setting) {
    const auto add = [&](int key, std::int64_t type) {
        tables[key] = Values{dnnl_data_type_t(type)};
        tables[key].is_host_scalar = number(setting, "use_host_scalars");
    };
    add(DNNL_ARG_ATTR_DROPOUT_PROBABILITY, dnnl_f32);
    add(DNNL_ARG_ATTR_DROPOUT_SEED, number(setting, "seed_dt", dnnl_s32));
#ifdef DNNL_ARG_ATTR_DROPOUT_OFFSET
    tables.erase(DNNL_ARG_ATTR_DROPOUT_OFFSET);
    if (number(setting, "use_offset")) add(DNNL_ARG_ATTR_DROPOUT_OFFSET, dnnl_s64);
#endif
}
#endif

}  // namespace

Dims dims_of_table(const Values &values, Dims dims) {
    for (std::size_t dim = 0; dim < dims.size(); ++dim) {
        const std::size_t from_end = dims.size() - dim;
        const dnnl_dim_t group =
            from_end <= values.groups.size() ? values.groups.end()[-from_end] : 1;
        if (!(values.mask >> dim & 1)) dims[dim] = 1;
        else if (group > 1 && dims[dim] > 0) dims[dim] = (dims[dim] - 1) / group + 1;
    }
    return dims;
}

bool is_select(const_dnnl_post_ops_t ops, int index) {
    dnnl_alg_kind_t how;
    return dnnl_post_ops_get_params_binary(ops, index, &how, nullptr) == dnnl_success
           && std::string_view(dnnl_alg_kind2str(how)) == "binary_select";
}

AttributeNotes &notes_of_attribute(bindweed::Box *box) {
    if (!box->state) box->state = std::make_shared<AttributeNotes>();
    return *box->state_as<AttributeNotes>();
}

void note_setting(bindweed::Box *self, const char *where, NamedArguments setting) {
    Tables &tables = notes_of_attribute(self).tables;
    const auto sets = [&](std::string_view what) {
        return std::string_view(where).find(what) != std::string_view::npos;
    };
    const int arg = number(setting, "arg");
    if (sets("scale"))
        tables[DNNL_ARG_ATTR_SCALES | arg] = quantization(setting, dnnl_f32, sets("host"));
    if (sets("zero_point"))
        tables[DNNL_ARG_ATTR_ZERO_POINTS | arg] = quantization(setting, dnnl_s32, sets("host"));
#ifdef DNNL_ARG_ATTR_PRECOMPUTED_REDUCTIONS
    if (sets("precomputed_reductions"))
        tables[DNNL_ARG_ATTR_PRECOMPUTED_REDUCTIONS | arg] = quantization(setting, dnnl_s32, false);
#endif
#ifdef DNNL_ARG_ATTR_DROPOUT_SEED
    if (sets("dropout")) note_dropout(tables, setting);
#endif
}

}  // namespace dnnl::guards
