// What the Python extras can ask about attributes, descriptors and primitives.
#pragma once

#include <string>

#include <oneapi/dnnl/dnnl.hpp>

namespace dnnl::_native {

// These give JSON: see history.hpp and reports.cpp.
std::string history_of_attribute(const primitive_attr &attr);
std::string history_of_post_ops(const post_ops &ops);
std::string history_of_descriptor(const primitive_desc_base &pd);
std::string report_on(const primitive_desc_base &pd);

// As a program spells it; empty if the key is no argument.
std::string argument_name(int key);

void warn_of_slow_paths(bool is_wanted);

}  // namespace dnnl::_native
