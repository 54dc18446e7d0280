// small.hpp, bound by hand with nanobind. Every call keeps the GIL.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "small.hpp"

namespace nb = nanobind;
using namespace nb::literals;

NB_MODULE(small_nanobind, m) {
    // nanobind is fastest where parameters have no names, so only keywords get the named one.
    m.def("add", &add).def("add_with_names", &add, "left"_a, "right"_a);
    nb::class_<Point>(m, "Point")
            .def(nb::init<double, double>())
            .def("area", &Point::area)
            .def("scaled", &Point::scaled)
            .def_rw("x", &Point::x);
    m.def("width", nb::overload_cast<int, int>(&width), "digits"_a, "margin"_a = 0);
    m.def("width", nb::overload_cast<const Point &, int>(&width), "point"_a, "margin"_a = 0);
    m.def("width", nb::overload_cast<const std::string &, int>(&width), "text"_a, "margin"_a = 0);
    m.def("doubled", &doubled).def("apply", &apply);
    m.def("first", [](nb::ndarray<const float, nb::c_contig> values) { return first(values.data()); });
}
