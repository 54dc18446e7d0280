// Making the stand-in of a descriptor (stand_ins.hpp) from the arguments that made the descriptor.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

#include <oneapi/dnnl/dnnl.hpp>

#include "layout.hpp"

namespace dnnl::guards {

// remedies.cpp

// The layouts that the stand-in has, if one is needed.
enum class Remedy { none, gapless, row_major };

Remedy remedy_for(const primitive_desc_base &pd);

// A matmul finds its way through a batch that has a dimension of size 1 only if the matrices
// follow one another.
bool has_scattered_batch(const Layout &layout);

// faulty_kernels.cpp

void skip_faulty_implementations(const primitive_desc_base &pd);

// regular.cpp

// Turns each argument of a constructor into that of the stand-in.
struct Regular {
    primitive::kind kind;
    Remedy remedy;

    memory::desc operator()(std::string_view name, const memory::desc &md) const;
    primitive_attr operator()(std::string_view name, const primitive_attr &attr) const;

    template <class T>
    T operator()(std::string_view, T value) const {
        if constexpr (std::is_base_of_v<primitive_desc_base, T>) use_stand_in(value);
        return value;
    }

private:
    static void use_stand_in(primitive_desc_base &hint);
};

// Moves the stand-in on to an implementation that is sound, and that has the workspace of `pd`.
void choose_implementation(const primitive_desc_base &stand_in, const primitive_desc_base &pd);

// A reorder can be made from memories, so its stand-in is made from the descriptor.
std::optional<primitive_desc_base> stand_in_for_reorder(const primitive_desc_base &pd);

}  // namespace dnnl::guards
