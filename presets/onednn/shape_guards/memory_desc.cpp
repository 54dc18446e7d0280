// Making memory descriptors.
#include <oneapi/dnnl/dnnl_debug.h>

#include "checks.hpp"
#include "expect.hpp"

namespace dnnl::shape_guards {

void check_huge_tagged(const Dims &dims, memory::data_type type, memory::format_tag tag,
                       bool allow_empty) {
    const memory::desc made(dims, type, tag, /*allow_empty=*/true);
    if (made ? made.is_zero() : allow_empty) return;
    const Dim span = std::max(span_of(dims), made ? span_of(made.get_padded_dims()) : 0);
    expect_addressable("adims", dims, span, memory::convert_to_c(type));
}

void check_strided(const Dims &dims, memory::data_type type, const Dims &strides,
                   bool allow_empty) {
    const bool has_enough = strides.empty() || strides.size() >= dims.size();
    if (allow_empty && has_enough && !memory::desc(dims, type, strides, true)) return;
    if (!strides.empty()) expect_count("strides", strides.size(), dims.size(), "dimension");

    const bool has_elements = std::count(dims.begin(), dims.end(), 0) == 0;
    for (std::size_t dim = 0; dim < strides.size(); ++dim) {
        if (strides[dim] == DNNL_RUNTIME_DIM_VAL) continue;
        if (strides[dim] < 0) refuse("strides", "no negative stride (copy the data)", strides);
        if (strides[dim] == 0 && dims[dim] != 1 && has_elements)
            refuse("strides", "no zero stride (to broadcast, give the dimension size 1)", strides);
    }
    expect_addressable("adims", dims, span_of(dims), memory::convert_to_c(type));
    expect_addressable("strides", strides, span_of(dims, strides), memory::convert_to_c(type));
}

void check_submemory(const memory::desc &parent, const Dims &dims, const Dims &offsets,
                     bool allow_empty) {
    const bool has_enough = int(std::min(dims.size(), offsets.size())) >= parent.get_ndims();
    if (allow_empty && has_enough && !parent.submemory_desc(dims, offsets, true)) return;
    expect_count("adims", dims.size(), parent.get_ndims(), "dimension");
    expect_count("offsets", offsets.size(), parent.get_ndims(), "dimension");
    // oneDNN tests each sum against the parent, but lets it overflow.
    for (std::size_t dim = 0; dim < dims.size(); ++dim)
        if (dims[dim] > 0 && offsets[dim] > INT64_MAX - dims[dim])
            refuse("adims and offsets", text("a part of ", parent.get_dims()),
                   text(dims, " at ", offsets));
}

void check_reshape(const memory::desc &desc, const Dims &dims, bool allow_empty) {
    const Dims old = desc.get_dims();
    if (dims.size() > DNNL_MAX_NDIMS)
        refuse("adims", text("at most ", DNNL_MAX_NDIMS, " dimensions"), dims);
    if (allow_empty && !desc.reshape(dims, true)) return;
    // oneDNN compares the two products with each 0 taken as 1, and lets them overflow.
    const auto has_zero = [](const Dims &sizes) {
        return std::count(sizes.begin(), sizes.end(), 0) != 0;
    };
    if (has_zero(dims) != has_zero(old) || span_of(dims) >= most_bytes)
        refuse("adims", text("as many elements as ", old), dims);
}

void check_permutation(const memory::desc &desc, const std::vector<int> &permutation,
                       bool allow_empty) {
    const bool has_enough = int(permutation.size()) >= desc.get_ndims();
    if (allow_empty && has_enough && !desc.permute_axes(permutation, true)) return;
    expect_count("permutation", permutation.size(), desc.get_ndims(), "dimension");
}

void check_sized(memory::data_type type) {
    if (type == memory::data_type::undef) refuse("adata_type", "a type with a size", "undef");
}

void check_sparse_arguments(NamedArguments arguments) {
    const Dims &dims = *find<Dims>(arguments, "adims");
    const auto type = memory::convert_to_c(*find<memory::data_type>(arguments, "adata_type"));
    expect_addressable("adims", dims, span_of(dims), type);
    expect_within("nnz", *find<Dim>(arguments, "nnz"), 0, most_bytes / sizeof(double) - 1);
    for (const char *name : {"index_dt", "pointer_dt"}) {
        const auto *index_type = find<memory::data_type>(arguments, name);
        if (!index_type) continue;
        const std::string_view given = dnnl_dt2str(memory::convert_to_c(*index_type));
        const bool is_integer = given != "undef" && (given[0] == 's' || given[0] == 'u');
        if (!is_integer) refuse(name, "an integer type", given);
    }
    if (find<memory::data_type>(arguments, "pointer_dt") && dims.size() == 1)
        refuse("adims", "the two dimensions of a CSR matrix", dims);
}

}  // namespace dnnl::shape_guards
