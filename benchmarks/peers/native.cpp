// The work as a C++ program does it. Each function loops in C++, so that the one call from
// Python that starts it does not count.
#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "relu.hpp"

namespace nb = nanobind;
using dnnl::memory;

namespace {

using Arguments = std::unordered_map<int, memory>;
using Address = std::uintptr_t;

template <class Work> auto repeat(int count, Work work) {
    for (int i = 1; i < count; ++i) work();
    return work();
}

struct Calls {
    dnnl::engine engine{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream{engine};
    memory::desc desc = make_desc();
    memory src, dst;
    dnnl::primitive relu;

    Calls(Address source, Address destination)
        : src(peer::floats_at(engine, source)),
          dst(peer::floats_at(engine, destination)),
          relu(peer::relu(engine)) {}

    static memory::desc make_desc() {
        return memory::desc({2, 3, 4, 5}, memory::data_type::f32, memory::format_tag::nchw);
    }
    int get_kind(int count) const {
        return repeat(count, [&] { return static_cast<int>(engine.get_kind()); });
    }
    std::size_t new_desc(int count) const { return repeat(count, make_desc).get_size(); }
    memory::dims get_dims(int count) const {
        return repeat(count, [&] { return desc.get_dims(); });
    }
    void execute(int count) {
        repeat(count, [&] { relu.execute(stream, {{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst}}); });
    }
    void execute_prebuilt(int count) {
        const Arguments arguments{{DNNL_ARG_SRC, src}, {DNNL_ARG_DST, dst}};
        repeat(count, [&] { relu.execute(stream, arguments); });
    }
};

struct Sequence {
    dnnl::stream stream;
    std::vector<std::pair<dnnl::primitive, Arguments>> steps;

    void run() {
        for (const auto &[primitive, arguments] : steps) primitive.execute(stream, arguments);
        stream.wait();
    }
};

// All that one step of attention needs for a new length: see groups/shapes.py.
struct Attention {
    static constexpr memory::dim heads = 12, width = 64, longest = 512;

    dnnl::engine engine{dnnl::engine::kind::cpu, 0};
    std::vector<Address> data;  // the query, keys, values, scores and result

    explicit Attention(std::vector<Address> data) : data(std::move(data)) {}

    memory over(const memory::desc &md, int index) const {
        return memory(md, engine, reinterpret_cast<void *>(data[index]));
    }

    Sequence make(memory::dim length) const {
        const auto f32 = memory::data_type::f32;
        const auto abc = memory::format_tag::abc;
        const memory::desc vector({heads, 1, width}, f32, abc);
        const memory::desc keys({heads, width, length}, f32, {longest * width, 1, width});
        const memory::desc values({heads, length, width}, f32, {longest * width, width, 1});
        const memory::desc scores({heads, 1, length}, f32, abc);
        dnnl::post_ops ops;
        ops.append_eltwise(dnnl::algorithm::eltwise_linear, 0.125f, 0.0f);
        dnnl::primitive_attr attr;
        attr.set_post_ops(ops);
        const dnnl::matmul compare({engine, vector, keys, scores, attr});
        const dnnl::softmax_forward normalize({engine, dnnl::prop_kind::forward_inference,
                                               dnnl::algorithm::softmax_accurate, scores, scores, 2});
        const dnnl::matmul mix({engine, scores, values, vector});
        const memory q = over(vector, 0), k = over(keys, 1), v = over(values, 2);
        const memory s = over(scores, 3), y = over(vector, 4);
        Sequence made;
        made.steps.reserve(3);
        made.steps.emplace_back(compare, Arguments{{DNNL_ARG_SRC, q}, {DNNL_ARG_WEIGHTS, k}, {DNNL_ARG_DST, s}});
        made.steps.emplace_back(normalize, Arguments{{DNNL_ARG_SRC, s}, {DNNL_ARG_DST, s}});
        made.steps.emplace_back(mix, Arguments{{DNNL_ARG_SRC, s}, {DNNL_ARG_WEIGHTS, v}, {DNNL_ARG_DST, y}});
        return made;
    }

    void make_each(const std::vector<memory::dim> &lengths, int count) const {
        for (int i = 0; i < count; ++i)
            for (const memory::dim length : lengths) make(length);
    }

    void run(memory::dim length) const {
        Sequence made = make(length);
        made.stream = dnnl::stream(engine);
        made.run();
    }
};

// A product of square row-major matrices, each given as its address and data type.
Sequence matmul(memory::dim size, const std::vector<std::pair<Address, int>> &matrices) {
    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    std::vector<memory> all;
    for (const auto &[address, type] : matrices) {
        const memory::desc desc({size, size}, memory::data_type(type), memory::format_tag::ab);
        all.emplace_back(desc, engine, reinterpret_cast<void *>(address));
    }
    const memory &a = all.at(0), &b = all.at(1), &c = all.at(2);
    const dnnl::matmul primitive({engine, a.get_desc(), b.get_desc(), c.get_desc()});
    const Arguments arguments{{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, c}};
    return {dnnl::stream(engine), {{primitive, arguments}}};
}

template <class Handle, class C> Handle borrow(Address address) {
    Handle handle;
    handle.reset(reinterpret_cast<C>(address), true);
    return handle;
}

memory::desc scratchpad_of(const dnnl::primitive &primitive) {
    dnnl_memory_desc_t copy = nullptr;
    const auto desc = dnnl_primitive_desc_query_md(
            primitive.get_primitive_desc(), dnnl_query_scratchpad_md, 0);
    if (desc) dnnl::error::wrap_c_api(dnnl_memory_desc_clone(&copy, desc), "cannot copy a desc");
    return desc ? memory::desc(copy) : memory::desc();
}

// The very primitives and memories that Python made, by their C handles. `dnnl` makes primitives
// that expect a scratchpad from their caller, so all of these share one.
Sequence borrowed(
        Address engine_handle, const std::vector<std::pair<Address, std::map<int, Address>>> &steps) {
    const auto engine = borrow<dnnl::engine, dnnl_engine_t>(engine_handle);
    Sequence sequence{dnnl::stream(engine), {}};
    memory::desc largest;
    for (const auto &[handle, memories] : steps) {
        const auto primitive = borrow<dnnl::primitive, dnnl_primitive_t>(handle);
        Arguments arguments;
        for (const auto &[key, address] : memories)
            arguments[key] = borrow<memory, dnnl_memory_t>(address);
        if (scratchpad_of(primitive).get_size() > largest.get_size())
            largest = scratchpad_of(primitive);
        sequence.steps.emplace_back(primitive, arguments);
    }
    const memory scratchpad(largest, engine);
    for (auto &[primitive, arguments] : sequence.steps)
        if (scratchpad_of(primitive).get_size()) arguments[DNNL_ARG_SCRATCHPAD] = scratchpad;
    return sequence;
}

}  // namespace

NB_MODULE(native, m) {
    nb::class_<Calls>(m, "Calls")
            .def(nb::init<Address, Address>())
            .def("get_kind", &Calls::get_kind)
            .def("new_desc", &Calls::new_desc)
            .def("get_dims", &Calls::get_dims)
            .def("execute", &Calls::execute)
            .def("execute_prebuilt", &Calls::execute_prebuilt);
    nb::class_<Attention>(m, "Attention")
            .def(nb::init<std::vector<Address>>())
            .def("make_each", &Attention::make_each)
            .def("run", &Attention::run);
    nb::class_<Sequence>(m, "Sequence").def("run", &Sequence::run);
    m.def("matmul", &matmul);
    m.def("borrowed", &borrowed);
}
