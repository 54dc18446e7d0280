// The measured calls, bound by hand with pybind11. They check nothing and keep the GIL.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "relu.hpp"

namespace py = pybind11;
using namespace dnnl;

PYBIND11_MODULE(with_pybind11, m) {
    py::class_<engine> engine_class(m, "engine");
    py::enum_<engine::kind>(engine_class, "kind").value("cpu", engine::kind::cpu);
    engine_class.def(py::init<engine::kind, size_t>()).def("get_kind", &engine::get_kind);
    py::class_<stream>(m, "stream").def(py::init<const engine &>());

    py::class_<memory> memory_class(m, "memory");
    py::enum_<memory::data_type>(memory_class, "data_type").value("f32", memory::data_type::f32);
    py::enum_<memory::format_tag>(memory_class, "format_tag")
            .value("nchw", memory::format_tag::nchw);
    py::class_<memory::desc>(memory_class, "desc")
            .def(py::init<const memory::dims &, memory::data_type, memory::format_tag>())
            .def("get_dims", &memory::desc::get_dims)
            .def("get_size", [](const memory::desc &desc) { return desc.get_size(); });

    py::class_<primitive>(m, "primitive").def("execute", &primitive::execute);

    m.def("floats_at", &peer::floats_at).def("relu", &peer::relu);
}
