// Most of oneDNN's kernels ignore the offset of a submemory, and some the gaps in a layout, yet
// they accept both. A descriptor with such a layout (remedies.cpp) gets a stand-in: the same
// operation on sound layouts. Queries go to the original, and `execute` runs the stand-in.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "signature.hpp"

namespace dnnl::guards {

class StandIn {
public:
    StandIn(const Signature &original, const Origin &origin);

    // Takes the checked arguments of the original, and last a scratchpad if it needs one.
    void run(const stream &astream, const dnnl_exec_arg_t *args, std::size_t count) const;

    std::size_t scratchpad_bytes() const { return scratchpad_bytes_; }

private:
    // An argument whose layout differs between the two.
    struct Stage {
        memory::desc md;
        bool is_output;
        bool is_copied;     // or else only the address moves,
        std::size_t shift;  // by so many bytes
    };

    primitive primitive_;
    std::size_t scratchpad_bytes_;
    std::map<int, Stage> stages_;
};

}  // namespace dnnl::guards
