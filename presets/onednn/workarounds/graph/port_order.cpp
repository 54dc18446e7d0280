// The cache of compiled partitions ignores the order of the tensors, yet a kernel finds its data by
// position. So oneDNN always gets them in the order of its ports.
// Releases: <3.13
#include "direct_calls.hpp"

namespace dnnl::graph_guards {

template <class Item> std::vector<Item> in_port_order(const Ports &ports, std::vector<Item> given) {
    std::vector<Item> ordered;
    for (const std::size_t place : ports.order) ordered.push_back(given[place]);
    return ordered;
}

template LogicalTensors in_port_order(const Ports &, LogicalTensors);
template std::vector<tensor> in_port_order(const Ports &, std::vector<tensor>);

}  // namespace dnnl::graph_guards
