#include "workaround.hpp"

namespace dnnl::graph_routes {
namespace {

std::vector<const Workaround *> &all_workarounds() {
    static auto &all = *new std::vector<const Workaround *>;  // outlives exit()
    return all;
}

}  // namespace

Workaround::Workaround(Test strikes, Reroute reroute) : strikes_(strikes), reroute_(reroute) {
    all_workarounds().push_back(this);
}

bool Workaround::reroute(Route &route, const Subgraph &graph) {
    for (const Workaround *each : all_workarounds())
        for (const OpNotes &op : graph.ops) {
            if (!each->strikes_(graph, op)) continue;
            each->reroute_(route, graph, op);
            return true;
        }
    return false;
}

}  // namespace dnnl::graph_routes
