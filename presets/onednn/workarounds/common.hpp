// What most workarounds use: the routes, and some questions about layouts.
#pragma once

#include "../native/release.hpp"
#include "../routes/copies.hpp"
#include "../routes/elementwise.hpp"
#include "../routes/unfusing.hpp"
#include "../routes/workaround.hpp"

namespace dnnl::workarounds {

using namespace routes;
using guards::bits_of;
using guards::channels_last;
using guards::is_row_major;
using guards::row_major;
using guards::without_gaps;

// New layouts for some tensors, by key.
using Changes = std::map<int, memory::desc>;

// What `wanted(key, layout)` asks for each strided tensor and operand. It may give `as_it_is`.
template <class Wanted> Changes changes_of(const Operation &op, const Wanted &wanted) {
    Changes changes;
    op.for_each_tensor([&](int key, const Tensor &tensor) {
        if (!tensor.layout.is_known_strided() || key == DNNL_ARG_WORKSPACE) return;
        const std::optional<memory::desc> md = wanted(key, tensor.layout);
        if (md && *md != tensor.md) changes.emplace(key, *md);
    });
    return changes;
}

constexpr std::nullopt_t as_it_is = std::nullopt;

// For a workaround that is no more than a function from an operation to its changes.
template <Changes (*changes)(const Operation &)> struct OnCopies {
    static bool strikes(const Operation &op) { return !changes(op).empty(); }
    static void reroute(Route &route, Operation op) {
        if (op.is_runtime()) route.add_at_each_run(op);
        else add_on_copies(route, op, changes(op));
    }
};

// For a workaround that is no more than a test of whether a table's type is misread.
template <bool (*is_misread)(const Operation &, int key, const guards::Values &)>
struct OnWiderTables {
    static bool strikes(const Operation &op) {
        return std::any_of(op.tables.begin(), op.tables.end(), [&](const auto &entry) {
            return is_narrow_and_misread(op, entry.first);
        });
    }
    static void reroute(Route &route, Operation op) {
        if (op.is_runtime()) return route.add_at_each_run(op);
        for (const auto &[key, table] : op.tables)
            if (is_narrow_and_misread(op, key)) widen_table(route, op, key);
        route.add(op);
    }

private:
    static bool is_narrow_and_misread(const Operation &op, int key) {
        const guards::Values &table = op.tables.at(key).values;
        return bits_of(table.type) < 32 && !table.is_output && is_misread(op, key, table);
    }
};

inline bool is_operand(int key) { return key >= DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE; }

inline bool is_integer(dnnl_data_type_t type) {
    return type == dnnl_s8 || type == dnnl_u8 || type == dnnl_s32;
}

// Whether the same loop visits the elements of both in the order of their addresses.
inline bool is_walked_alike(const Layout &one, const Layout &other) {
    return one.block_sizes == other.block_sizes && one.block_dims == other.block_dims
           && one.stepping_order() == other.stepping_order();
}

inline bool is_channels_last(const Layout &image) {
    return is_walked_alike(image, Layout(channels_last(image).get()));
}

// A padded tensor with its channels last, so that they stay innermost.
inline memory::desc unblocked(const Layout &layout) {
    return layout.dims.size() > 2 ? channels_last(layout) : row_major(layout);
}

// Of an operand that is neither one value nor as large as the result.
inline bool is_partly_broadcast(const Layout &operand, const Layout &result) {
    return operand.elements() > 1 && operand.dims != result.dims;
}

inline bool has_comparison(const Operation &op) {
    return std::any_of(op.post_ops.begin(), op.post_ops.end(), [](const PostOp &each) {
        return each.algorithm >= dnnl_binary_ge && each.algorithm <= dnnl_binary_ne;
    });
}

inline bool is_one_row(const Layout &operand) {
    return operand.elements() > 1 && operand.elements() == operand.dims.back();
}

inline bool is_one_pixel(const Layout &image) {
    return image.dims.size() > 2 && image.elements() == image.dims[0] * image.dims[1];
}

}  // namespace dnnl::workarounds
