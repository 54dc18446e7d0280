// Arguments that oneDNN gets as copies, since it would misread or overwrite the originals.
#pragma once

#include <vector>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::guards {

// Of any layout; the gaps stay as they are.
void fill_with_zeros(stream astream, memory target);

class Copies {
public:
    // Gives the memory to pass in place of `given`. It lives as long as this object.
    memory add(const memory &given, const memory::desc &md, bool is_output);
    bool empty() const { return pairs_.empty(); }

    // Outputs are filled as well, since a sum post-op and an RNN's gradients add to them.
    void fill(stream astream);
    void write_back(stream astream);

private:
    struct Pair {
        memory given, copy;
        bool is_output;
    };
    std::vector<Pair> pairs_;
};

}  // namespace dnnl::guards
