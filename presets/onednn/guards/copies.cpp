#include "copies.hpp"

#include <cstdint>
#include <cstring>

#include "dense.hpp"

namespace dnnl::guards {
namespace {

// Where an element is stored, counted in elements.
dnnl_dim_t place_of(const Layout &layout, Dims index) {
    dnnl_dim_t place = layout.offset, step = 1;
    for (std::size_t block = layout.block_sizes.size(); block-- > 0;) {
        const dnnl_dim_t size = layout.block_sizes[block];
        dnnl_dim_t &position = index[layout.block_dims[block]];
        place += position % size * step;
        position /= size;
        step *= size;
    }
    for (std::size_t dim = 0; dim < index.size(); ++dim) place += index[dim] * layout.strides[dim];
    return place;
}

// No reorder respects the offset and the gaps of 4-bit data.
void copy_nibbles(const memory &from, const memory &to) {
    const memory::desc from_md = from.get_desc(), to_md = to.get_desc();
    const Layout source(from_md.get()), target(to_md.get());
    const auto *read = static_cast<const std::uint8_t *>(from.get_data_handle());
    auto *written = static_cast<std::uint8_t *>(to.get_data_handle());
    Dims index(source.dims.size());
    for (dnnl_dim_t left = source.elements(); left > 0; --left) {
        const dnnl_dim_t there = place_of(source, index), here = place_of(target, index);
        const int value = read[there / 2] >> there % 2 * 4 & 15, shift = here % 2 * 4;
        written[here / 2] = (written[here / 2] & ~(15 << shift)) | value << shift;
        for (std::size_t dim = index.size(); dim-- > 0 && ++index[dim] == source.dims[dim];)
            index[dim] = 0;
    }
}

bool is_packed(const memory::desc &md) {
    return bits_of(memory::convert_to_c(md.get_data_type())) < 8;
}

memory zeroed(const memory::desc &md, const engine &owner) {
    const memory made(md, owner);
    void *const bytes = made.map_data();
    std::memset(bytes, 0, md.get_size());
    made.unmap_data(bytes);
    return made;
}

void copy(stream &astream, memory &from, memory &to) {
    if (!is_packed(from.get_desc())) return reorder(from, to).execute(astream, from, to);
    astream.wait();
    copy_nibbles(from, to);
}

}  // namespace

void fill_with_zeros(stream astream, memory target) {
    const memory::desc md = target.get_desc();
    memory zeros = zeroed(row_major(Layout(md.get())), astream.get_engine());
    copy(astream, zeros, target);
    astream.wait();
}

memory Copies::add(const memory &given, const memory::desc &md, bool is_output) {
    // A reorder clears the padding itself.
    const engine owner = given.get_engine();
    pairs_.push_back({given, is_packed(md) ? zeroed(md, owner) : memory(md, owner), is_output});
    return pairs_.back().copy;
}

void Copies::fill(stream astream) {
    for (Pair &pair : pairs_) copy(astream, pair.given, pair.copy);
}

void Copies::write_back(stream astream) {
    if (empty()) return;
    for (Pair &pair : pairs_)
        if (pair.is_output) copy(astream, pair.copy, pair.given);
    astream.wait();
}

}  // namespace dnnl::guards
