// oneDNN divides by an RNN's batch, and by the count of a PReLU's weights, as it makes their
// descriptors. So it is given a size that occurs nowhere else in place of each 0, and the queries
// turn that size back. Such a primitive is never run (empty_results.cpp).
// Releases: >=3.2
#include "empty_dimensions.hpp"

#include <algorithm>
#include <set>

#include <bindweed/shim.hpp>

#include "../guards/origins.hpp"

namespace dnnl::workarounds {

dnnl_dim_t size_for_zero(dnnl_primitive_kind_t kind, _native::NamedArguments arguments) {
    if (kind != dnnl_rnn && kind != dnnl_prelu) return 0;
    std::set<dnnl_dim_t> sizes;
    for (const auto &argument : arguments)
        if (const auto *md = argument.as<memory::desc>())
            for (const dnnl_dim_t size : md->get_dims()) sizes.insert(size);
    if (!sizes.count(0)) return 0;
    dnnl_dim_t unused = 2;
    while (sizes.count(unused)) ++unused;
    return unused;
}

memory::desc widen(const memory::desc &md, dnnl_dim_t size_for_zero) {
    if (size_for_zero == 0) return md;
    Dims dims = md.get_dims();
    if (!std::count(dims.begin(), dims.end(), 0)) return md;
    std::replace(dims.begin(), dims.end(), dnnl_dim_t{0}, size_for_zero);
    if (md.get_format_kind() == memory::format_kind::any)
        return {dims, md.get_data_type(), memory::format_tag::any};
    return {dims, md.get_data_type(), Dims()};
}

bool restore_zeros(Dims &dims, dnnl_dim_t size_for_zero) {
    if (size_for_zero == 0 || !std::count(dims.begin(), dims.end(), size_for_zero)) return false;
    std::replace(dims.begin(), dims.end(), size_for_zero, dnnl_dim_t{0});
    return true;
}

memory::desc with_zeros_restored(const primitive_desc_base &pd, const memory::desc &md) {
    const auto origin = guards::origin_of(pd.get());
    if (!origin || origin->size_for_zero == 0) return md;
    Dims dims = md.get_dims();
    if (!restore_zeros(dims, origin->size_for_zero)) return md;
    const auto row_major_tag = memory::format_tag(dnnl_a + dims.size() - 1);  // a, ab, abc...
    return {dims, md.get_data_type(), row_major_tag};
}

void restore_zeros(const primitive_desc_base &pd, bindweed::Box *md) {
    memory::desc &held = bindweed::get<memory::desc>(md);
    held = with_zeros_restored(pd, held);
    md->identity = bindweed::word(held.get(/*allow_empty=*/true));
}

}  // namespace dnnl::workarounds
