#include "prepared.hpp"

#include "../workarounds/idle_strides.hpp"
#include "../workarounds/resampling_hints.hpp"

namespace dnnl::guards {
namespace {

using workarounds::Role;

Role role_of(std::string_view name) {
    if (name.find("weights") != name.npos) return Role::weights;
    if (name.find("dst") != name.npos) return Role::result;
    return name.find("src") != name.npos ? Role::source : Role::other;
}

}  // namespace

void Prepare::read(std::string_view name, const memory::desc &md) {
    if ((kind_ == dnnl_binary || kind_ == dnnl_resampling) && role_of(name) == Role::result)
        result_ = md;
}

void Prepare::read(std::string_view, const resampling_forward::primitive_desc &hint) {
    if (hint) result_ = workarounds::chosen_like(result_, hint.dst_desc());
}

memory::desc Prepare::operator()(std::string_view name, const memory::desc &given) const {
    const Role role = role_of(name);
    const memory::desc md =
        workarounds::widen(role == Role::result && result_ ? result_ : given, size_for_zero_);
    return workarounds::with_strides_for(kind_, role, md, result_);
}

}  // namespace dnnl::guards
