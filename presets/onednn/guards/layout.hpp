// What a memory descriptor says, read once, and the questions that guards ask about it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::guards {

using Dims = std::vector<dnnl_dim_t>;

// Before oneDNN 3, a descriptor was a public C struct.
#if DNNL_VERSION_MAJOR >= 3
using DescHandle = const_dnnl_memory_desc_t;
inline DescHandle descriptor_in(const memory::desc &md) { return md.get(); }
#else
using DescHandle = const dnnl_memory_desc_t *;
inline DescHandle descriptor_in(const memory::desc &md) { return &md.data; }
#endif

struct Layout {
    enum class Format { none, any, strided, csr, coo, host_scalar, opaque };

    // One step of the walk through a strided layout, in elements.
    struct Axis {
        dnnl_dim_t size;
        dnnl_dim_t stride;
    };

    // Borrows the descriptor. Null reads as the zero descriptor.
    explicit Layout(DescHandle descriptor = nullptr);

    DescHandle handle;
    dnnl_format_kind_t kind = dnnl_format_kind_undef;
    Format format = Format::none;
    dnnl_data_type_t type = dnnl_data_type_undef;
    Dims dims;
    bool is_runtime = false;  // some dimension or stride is DNNL_RUNTIME_DIM_VAL

    // Strided layouts only.
    Dims padded_dims, strides, block_sizes, block_dims;
    dnnl_dim_t offset = 0;
    dnnl_dim_t block = 1;      // elements in the innermost block
    std::vector<Axis> axes;    // those longer than 1, outermost first
    bool has_trailer = false;  // int8 weights may carry compensation terms after their elements

    // Sparse layouts only.
    dnnl_dim_t nonzeros = 0;

    // One for each buffer: its type, the bytes that oneDNN allocates for it, and the bytes from
    // its start to the end of the last element. Only the last counts a submemory's offset.
    struct Part {
        dnnl_data_type_t type;
        std::size_t size;
        std::size_t reach;
    };
    std::vector<Part> parts;

    dnnl_dim_t elements() const;
    bool is_empty() const { return elements() == 0; }
    bool is_plain() const { return format == Format::strided && block_sizes.empty(); }
    bool is_known_strided() const {
        return format == Format::strided && !is_runtime && !is_empty();
    }
    bool is_packed() const;  // two elements to a byte
    bool is_padded() const { return format == Format::strided && padded_dims != dims; }
    bool has_gaps() const;
    bool is_irregular() const { return offset != 0 || has_gaps(); }
    bool is_dense() const;  // strided, with neither gaps nor padding
    bool overlaps_itself() const;
    std::size_t first_byte() const;
    Dims stepping_order() const;  // the dimensions longer than 1, innermost first
};

bool same_layout(const Layout &left, const Layout &right);

int bits_of(dnnl_data_type_t type);
const char *name_of(dnnl_data_type_t type);

// A strided layout's order in the spelling of `memory::format_tag`, such as `aBcd8b`.
std::string tag_of(const Layout &layout);

// As in `[2, 3]`, with `*` for a run-time value.
std::string describe(const Dims &dims);

// As in `f32 [2, 3] with strides [3, 1]`.
std::string describe(const Layout &layout);

}  // namespace dnnl::guards
