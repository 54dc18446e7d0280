#include "workaround.hpp"

namespace dnnl::routes {
namespace {

std::vector<const Workaround *> &registered() {
    static std::vector<const Workaround *> all;
    return all;
}

}  // namespace

Workaround::Workaround(const char *fault, Kernels kernels, Test strikes, Reroute reroute)
    : fault_(fault), kernels_(std::move(kernels)), strikes_(strikes), reroute_(reroute) {
    registered().push_back(this);
}

bool Workaround::covers(dnnl_primitive_kind_t kind, std::string_view kernel) const {
    const auto &kinds = kernels_.kinds;
    return (kinds.empty() || std::count(kinds.begin(), kinds.end(), kind))
           && kernel.find(kernels_.name_part) != kernel.npos;
}

const Workaround *Workaround::that_strikes(const Operation &op, const Workaround *after) {
    for (const Workaround *each : registered()) {
        if (!after && each->covers(op.kind, op.kernel) && each->strikes_(op)) return each;
        if (each == after) after = nullptr;
    }
    return nullptr;
}

const Workaround *Workaround::that_passes_over(const Operation &op) {
    for (const Workaround *each : registered())
        if (!each->reroute_ && each->covers(op.kind, op.kernel) && each->strikes_(op)) return each;
    return nullptr;
}

const Workaround *Workaround::that_forbids(const Operation &op) {
    for (const Workaround *each : registered())
        if (!each->kernels_.can_be_generated && each->covers(op.kind, op.kernel)
            && each->strikes_(op))
            return each;
    return nullptr;
}

bool Workaround::may_pass_over(dnnl_primitive_kind_t kind, std::string_view kernel) {
    return std::any_of(registered().begin(), registered().end(), [&](const Workaround *each) {
        return !each->reroute_ && each->covers(kind, kernel);
    });
}

void Workaround::add_steps(Route &route, const Operation &op) const {
    route.at_work_.push_back(this);
    if (const std::string text = describe(op.kernel);
        !std::count(route.faults_.begin(), route.faults_.end(), text))
        route.faults_.push_back(text);
    try {
        if (!reroute_) route.add(op);  // which passes over this kernel
        else reroute_(route, op);
    } catch (const NoImplementation &) {
        refuse(op.kernel);
    }
    route.at_work_.pop_back();
}

void Workaround::refuse(const std::string &kernel) const {
    throw bindweed::refusal("oneDNN's kernel " + describe(kernel)
                            + ", and no other way gives the right result; describe the primitive "
                              "with row-major f32 tensors and no attributes, and convert, scale "
                              "and apply post-ops with primitives of their own");
}

}  // namespace dnnl::routes
