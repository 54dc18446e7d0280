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

Prepare::Prepare(dnnl_primitive_kind_t kind, _native::NamedArguments arguments)
    : kind_(kind), size_for_zero_(workarounds::size_for_zero(kind, arguments)) {
    descs_.reserve(arguments.size());
    if (kind != dnnl_binary && kind != dnnl_resampling) return;
    for (const auto &each : arguments) {
        const auto *md = each.as<memory::desc>();
        const auto *hint = each.as<primitive_desc_base>();
        if (md && role_of(each.name) == Role::result) result_ = *md;
        if (hint && *hint) result_ = workarounds::chosen_like(result_, hint->dst_desc(0));
    }
}

Prepare::~Prepare() = default;

const memory::desc &Prepare::operator()(const char *name, const memory::desc &given) {
    const Role role = role_of(name);
    const memory::desc md =
        workarounds::widen(role == Role::result && result_ ? result_ : given, size_for_zero_);
    return descs_.emplace_back(workarounds::with_strides_for(kind_, role, md, result_));
}

const primitive_attr &Prepare::operator()(const char *, const primitive_attr &given) {
    return attr_.emplace(with_user_scratchpad(given));
}

}  // namespace dnnl::guards
