// What the guards remember about each graph object.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <shared_mutex>

#include "../shape_guards/expect.hpp"
#include "checks.hpp"

namespace dnnl::routes {
class Route;
}

namespace dnnl::graph_guards {

using shape_guards::Dim;
using shape_guards::Dims;
using shape_guards::elements;
using shape_guards::expect_count;
using shape_guards::expect_dims;
using shape_guards::expect_within;
using shape_guards::refuse;
using shape_guards::text;

// Notes ride in the deleter of the handle's shared pointer. So they follow every C++ copy, also
// into a returned list, and they are destroyed just after the object that they describe.
template <class Notes> struct Carrier {
    std::shared_ptr<void> object;
    std::shared_ptr<Notes> notes;

    void operator()(void *) {
        object.reset();
        notes.reset();
    }
};

template <class Handle, class Notes> void attach(Handle &handle, std::shared_ptr<Notes> notes) {
    handle.data_ = {handle.get(), Carrier<Notes>{handle.data_, std::move(notes)}};
}

// Null for an empty handle, and for one that was made through the C API.
template <class Notes, class Handle> std::shared_ptr<Notes> notes_of(const Handle &handle) {
    const auto *carrier = std::get_deleter<Carrier<Notes>>(handle.data_);
    return carrier ? carrier->notes : nullptr;
}

inline bool is_among(const logical_tensor &named, const LogicalTensors &list) {
    const auto has_id = [&](const logical_tensor &lt) { return lt.get_id() == named.get_id(); };
    return std::any_of(list.begin(), list.end(), has_id);
}

struct OpNotes {
    std::size_t id;
    op::kind kind;
    std::string name;
    LogicalTensors inputs{}, outputs{};
    std::map<op::attr, Attribute> attributes{};

    template <class T> T get(op::attr key, T absent = {}) const {
        const auto found = attributes.find(key);
        return found == attributes.end() ? absent : std::get<T>(found->second);
    }

    bool is_any(std::initializer_list<op::kind> kinds) const {
        return std::count(kinds.begin(), kinds.end(), kind) != 0;
    }

    bool reads(const logical_tensor &named) const { return is_among(named, inputs); }
    bool writes(const logical_tensor &named) const { return is_among(named, outputs); }
    bool feeds(const OpNotes &later) const {
        const auto is_read = [&](const logical_tensor &output) { return later.reads(output); };
        return std::any_of(outputs.begin(), outputs.end(), is_read);
    }

    // Whether it can become a binary post-op.
    bool is_binary() const {
        return is_any({op::kind::Add, op::kind::Subtract, op::kind::Multiply, op::kind::Divide,
                       op::kind::Maximum, op::kind::Minimum});
    }

    // Whether it sums a gradient over the batch, which input 0 has.
    bool sums_over_batch() const {
        return is_any({op::kind::BatchNormTrainingBackward, op::kind::BiasAddBackward,
                       op::kind::ConvolutionBackwardWeights, op::kind::ConvTransposeBackwardWeights,
                       op::kind::LayerNormBackward, op::kind::PReLUBackward});
    }

    std::string label() const { return text("op ", id, name.empty() ? "" : " (" + name + ")"); }

    // An equal op that shares nothing with the one noted.
    op rebuild() const;
};

using Ops = std::vector<OpNotes>;

template <class Test> bool any_op(const Ops &ops, const Test &test) {
    return std::any_of(ops.begin(), ops.end(), test);
}

struct MathMode {
    fpmath_mode mode = fpmath_mode::strict;
    bool applies_to_integers = false;
};

struct GraphNotes {
    Ops ops;  // once finalized, producers first
    MathMode math_mode;
    std::set<std::size_t> op_ids, produced;
    std::set<std::size_t> hidden_op_ids;  // added by a workaround
    std::shared_mutex partitioning;       // marks the very ops that a compile copies
};

struct PartitionNotes {
    Ops ops;  // producers first
    std::shared_ptr<GraphNotes> source;
    std::shared_ptr<void> graph;  // a partition's ops point at their neighbours in it
};

// The inputs, or the outputs, of a compiled partition.
struct Ports {
    LogicalTensors expected;         // complete, in the caller's order
    std::vector<std::size_t> order;  // for each of oneDNN's ports, its place in `expected`
};

struct CompiledNotes {
    Ports inputs, outputs;
    std::vector<std::pair<std::size_t, std::size_t>> in_place;
    std::size_t scratchpad_bytes = 0;
    bool gives_zeros = false;  // the gradients of an empty batch
    int threads = 0;
    engine target;
    partition source;
    std::shared_ptr<routes::Route> route;  // runs in place of the partition, unless null
};

struct TensorNotes {
    logical_tensor described;
    std::size_t reach;
    bool readonly = false;
    bool is_scalar = false;
    std::int64_t scalar = 0;          // its bytes, which oneDNN keeps to itself
    std::shared_ptr<void> binding{};  // expires when the tensor lets go of its buffer
};

}  // namespace dnnl::graph_guards
