#include "walks.hpp"

#include <future>

#include "../native/threads.hpp"
#include "copies.hpp"

namespace dnnl::routes {
namespace {

constexpr std::size_t most_walked = 8;
constexpr int most_tiles_in_f32 = 32;  // that are added up before their totals go into doubles

using Offsets = std::array<dnnl_dim_t, most_walked>;  // one for each tensor, in elements

struct WalkAxis {
    dnnl_dim_t size;
    Offsets strides;

    Offsets moved(Offsets at, dnnl_dim_t steps) const {
        for (std::size_t each = 0; each < most_walked; ++each) at[each] += steps * strides[each];
        return at;
    }
};

// Where a tile is in one tensor: some short rows, or a part of a long one.
struct Patch {
    dnnl_dim_t start = 0, rows = 0, row_step = 0, columns = 0, column_step = 0;

    int count() const { return rows * columns; }
    bool is_contiguous() const { return column_step == 1 && (rows == 1 || row_step == columns); }
    bool is_same(const Patch &other) const {
        return start == other.start && rows == other.rows && columns == other.columns;
    }

    // Calls `visit(place in the tile, offset in the tensor)`.
    template <class Visit> void for_each(const Visit &visit) const {
        for (dnnl_dim_t row = 0; row < rows; ++row)
            for (dnnl_dim_t column = 0; column < columns; ++column)
                visit(row * columns + column, start + row * row_step + column * column_step);
    }
};

// One thread's visit to its share of the elements, in the order of the first tensor's addresses.
// The last tensor is the result, and the others are inputs.
class Walk {
public:
    using Visit = std::function<void(const float *const *inputs, const Patch &of_result)>;

    Walk(const Frame &frame, const std::vector<Tensor> &tensors, int thread, int threads)
        : inputs_(tensors.size() - 1), axes_(axes_of(tensors)) {
        for (std::size_t each = 0; each < inputs_.size(); ++each)
            inputs_[each].data = first_of(frame, tensors[each]);
        WalkAxis &cut = *std::max_element(axes_.begin(), axes_.end(), is_shorter);
        const dnnl_dim_t first = cut.size * thread / threads;
        cut.size = cut.size * (thread + 1) / threads - first;
        start_ = cut.moved({}, first);
    }

    static float *first_of(const Frame &frame, const Tensor &tensor) {
        return reinterpret_cast<float *>(frame.address(tensor)) + tensor.layout.offset;
    }

    void run(const Visit &visit) { run_from(0, start_, visit); }

private:
    struct Input {
        const float *data;
        Patch gathered;  // a broadcast input seldom needs gathering again
        std::array<float, tile_size> tile;

        const float *read(const Patch &patch) {
            if (patch.is_contiguous()) return data + patch.start;
            if (!std::exchange(gathered, patch).is_same(patch))
                patch.for_each([&](int place, dnnl_dim_t offset) { tile[place] = data[offset]; });
            return tile.data();
        }
    };

    static bool is_shorter(const WalkAxis &one, const WalkAxis &other) {
        return one.size < other.size;
    }

    // Outermost first, and at least two. Those that continue each other are merged.
    static std::vector<WalkAxis> axes_of(const std::vector<Tensor> &tensors) {
        std::vector<WalkAxis> axes;
        for (const dnnl_dim_t dim : tensors[0].layout.stepping_order()) {
            WalkAxis axis{tensors[0].layout.dims[dim], {}};
            for (std::size_t each = 0; each < tensors.size(); ++each)
                if (const Layout &layout = tensors[each].layout; layout.dims[dim] > 1)
                    axis.strides[each] = layout.strides[dim];
            if (!axes.empty() && axes[0].moved({}, axes[0].size) == axis.strides)
                axes[0].size *= axis.size;
            else axes.insert(axes.begin(), axis);
        }
        while (axes.size() < 2) axes.insert(axes.begin(), {1, {}});
        return axes;
    }

    void run_from(std::size_t depth, const Offsets &at, const Visit &visit) {
        if (depth + 2 == axes_.size()) return run_on_rows(at, visit);
        for (dnnl_dim_t index = 0; index < axes_[depth].size; ++index)
            run_from(depth + 1, axes_[depth].moved(at, index), visit);
    }

    void run_on_rows(const Offsets &corner, const Visit &visit) {
        const WalkAxis &rows = axes_.end()[-2], &columns = axes_.back();
        const dnnl_dim_t width = std::clamp<dnnl_dim_t>(columns.size, 1, tile_size);
        const dnnl_dim_t height = tile_size / width;
        for (dnnl_dim_t row = 0; row < rows.size; row += height)
            for (dnnl_dim_t column = 0; column < columns.size; column += width) {
                const Offsets at = columns.moved(rows.moved(corner, row), column);
                const auto patch_of = [&](std::size_t each) {
                    return Patch{at[each], std::min(height, rows.size - row), rows.strides[each],
                                 std::min(width, columns.size - column), columns.strides[each]};
                };
                const float *tiles[most_walked];
                for (std::size_t each = 0; each < inputs_.size(); ++each)
                    tiles[each] = inputs_[each].read(patch_of(each));
                visit(tiles, patch_of(inputs_.size()));
            }
    }

    std::vector<Input> inputs_;
    std::vector<WalkAxis> axes_;
    Offsets start_;
};

// Gives what `work(walk)` gave in each thread. Starting them is cheap beside millions of elements.
template <class Work>
auto in_threads(const Frame &frame, const std::vector<Tensor> &tensors, const Work &work) {
    const bool is_shared = DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_OMP
                           && tensors[0].layout.elements() > tile_size * tile_size;
    const int threads = is_shared ? _native::get_thread_count() : 1;
    std::vector<std::future<std::invoke_result_t<Work, Walk>>> shares;
    for (int thread = 0; thread < threads; ++thread)
        shares.push_back(std::async(thread ? std::launch::async : std::launch::deferred, work,
                                    Walk(frame, tensors, thread, threads)));
    for (auto &share : shares) share.wait();
    return shares;
}

// The two sums for each element of the result.
std::vector<std::array<double, 2>> sums_of(Walk &walk, const TileFormula &formula,
                                           dnnl_dim_t results) {
    std::vector<std::array<double, 2>> sums(results);
    Totals totals;
    Patch target;
    int tiles = 0;
    const auto flush = [&] {
        target.for_each([&](int place, dnnl_dim_t offset) {
            sums[offset][0] += std::exchange(totals.firsts[place], 0);
            sums[offset][1] += std::exchange(totals.seconds[place], 0);
        });
    };
    walk.run([&](const float *const *inputs, const Patch &patch) {
        if (++tiles % most_tiles_in_f32 == 0 || !patch.is_same(target)) flush();
        target = patch;
        formula(inputs, patch.count(), totals);
    });
    flush();
    return sums;
}

}  // namespace

Tensor walkable(Route &route, const Tensor &tensor) {
    const Layout &layout = tensor.layout;
    if (layout.is_plain() && layout.type == dnnl_f32) return tensor;
    if (layout.is_plain()) return converted(route, tensor, in_type(layout, dnnl_f32));
    return converted(route, tensor, {layout.dims, memory::data_type::f32, Dims()});
}

Tensor walkable(Route &route, const Tensor &tensor, const Dims &dims) {
    const memory::desc md(tensor.layout.dims, memory::data_type::f32, Dims());
    return converted(route, tensor, md).reshaped(dims, {});
}

void store(Route &route, const Tensor &values, const Tensor &target) {
    copy(route, values.reshaped(target.layout.dims, {}), target);
}

void compute_by_tiles(Route &route, std::vector<Tensor> tensors, TileFormula formula,
                      const Tensor &result) {
    tensors.push_back(result);
    route.add_traced("dnnl:formula", 0, [tensors, formula](const Frame &frame) {
        float *const data = Walk::first_of(frame, tensors.back());
        in_threads(frame, tensors, [&](Walk walk) {
            Totals totals;
            walk.run([&](const float *const *inputs, const Patch &patch) {
                std::array<float, tile_size> &values = totals.firsts;
                values.fill(0);
                formula(inputs, patch.count(), totals);
                if (patch.is_contiguous())
                    std::copy_n(&values[0], patch.count(), data + patch.start);
                else patch.for_each([&](int place, dnnl_dim_t at) { data[at] = values[place]; });
            });
        });
    });
}

std::pair<Tensor, Tensor> add_up_by_tiles(Route &route, std::vector<Tensor> tensors,
                                          TileFormula formula, const Dims &dims, double factor) {
    const memory::desc md(dims, memory::data_type::f32, Dims());
    const std::array results{route.temporary(md), route.temporary(md)};
    tensors.push_back(results[0]);
    route.add_traced("dnnl:long_sum", 0, [=](const Frame &frame) {
        const dnnl_dim_t count = results[0].layout.elements();
        std::vector<std::vector<std::array<double, 2>>> shares;
        for (auto &share :
             in_threads(frame, tensors, [&](Walk walk) { return sums_of(walk, formula, count); }))
            shares.push_back(share.get());
        for (const int side : {0, 1}) {
            float *const data = Walk::first_of(frame, results[side]);
            for (dnnl_dim_t index = 0; index < count; ++index) {
                double total = 0;
                for (const auto &share : shares) total += share[index][side];
                data[index] = total * factor;
            }
        }
    });
    return {results[0], results[1]};
}

}  // namespace dnnl::routes
