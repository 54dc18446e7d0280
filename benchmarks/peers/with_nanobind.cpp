// The measured calls, bound by hand with nanobind. They check nothing.
#include <nanobind/nanobind.h>
#include <nanobind/stl/unordered_map.h>
#include <nanobind/stl/vector.h>

#include "relu.hpp"

namespace nb = nanobind;
using namespace dnnl;

struct Prebuilt {
    std::unordered_map<int, memory> arguments;
};

#ifdef RELEASES_GIL
using Policy = nb::call_guard<nb::gil_scoped_release>;
NB_MODULE(with_nanobind_releasing, m) {
#else
using Policy = nb::call_guard<>;
NB_MODULE(with_nanobind, m) {
#endif
    nb::class_<engine> engine_class(m, "engine");
    nb::enum_<engine::kind>(engine_class, "kind", nb::is_arithmetic())
            .value("cpu", engine::kind::cpu);
    engine_class.def(nb::init<engine::kind, size_t>()).def("get_kind", &engine::get_kind, Policy());
    nb::class_<stream>(m, "stream").def(nb::init<const engine &>());

    nb::class_<memory> memory_class(m, "memory");
    nb::enum_<memory::data_type>(memory_class, "data_type").value("f32", memory::data_type::f32);
    nb::enum_<memory::format_tag>(memory_class, "format_tag")
            .value("nchw", memory::format_tag::nchw);
    nb::class_<memory::desc>(memory_class, "desc")
            .def(nb::init<const memory::dims &, memory::data_type, memory::format_tag>(), Policy())
            .def("get_dims", &memory::desc::get_dims, Policy())
            .def("get_size", [](const memory::desc &desc) { return desc.get_size(); });

    nb::class_<Prebuilt>(m, "Prebuilt").def(nb::init<std::unordered_map<int, memory>>());
    nb::class_<primitive>(m, "primitive")
            .def("execute", &primitive::execute, Policy())
            .def("execute_prebuilt", [](const primitive &self, const stream &on, Prebuilt &given) {
                self.execute(on, given.arguments);
            });

    m.def("floats_at", &peer::floats_at).def("relu", &peer::relu);
}
