// Tells what a primitive really runs, for `explain()` and the warnings of slow paths.
#include <atomic>

#include <bindweed/bindweed.hpp>

#include "../guards/primitives.hpp"
#include "../routes/workaround.hpp"
#include "functions.hpp"
#include "hooks.hpp"
#include "json.hpp"

namespace dnnl::inspection {
namespace {

using guards::kernel_of;

std::atomic<bool> warns{false};

bool is_slow(const_dnnl_primitive_desc_t pd, const routes::Route *route) {
    if (!route) return routes::is_reference_kernel(kernel_of(pd));
    const routes::Trace &planned = route->planned();
    return planned.copied_bytes != 0
           || std::any_of(planned.kernels.begin(), planned.kernels.end(),
                          routes::is_reference_kernel);
}

// The fields of `Report` in extras/slow_paths.py.
std::string report(const_dnnl_primitive_desc_t pd, const routes::Route *route) {
    const auto origin = guards::origin_of(pd);
    std::vector<std::string> faults, kernels{kernel_of(pd)}, references;
    if (origin) faults = origin->passed_over;
    if (route) {
        faults.insert(faults.end(), route->faults().begin(), route->faults().end());
        kernels = route->planned().kernels;
    }
    std::copy_if(kernels.begin(), kernels.end(), std::back_inserter(references),
                 routes::is_reference_kernel);
    return json_list({json_text(kernel_of(pd)), json_list(kernels, json_text),
                      json_list(references, json_text), json_list(faults, json_text),
                      std::to_string(route ? route->planned().copied_bytes : 0),
                      origin && origin->history ? as_json(origin->history) : "null"});
}

}  // namespace

void check_speed(const bindweed::Box *box) {
    if (!warns.load(std::memory_order_relaxed)) return;
    const auto primitive = guards::primitive_of(box);
    if (!is_slow(primitive->entry.handle, primitive->route())) return;
    const std::string text = report(primitive->entry.handle, primitive->route());
    namespace python = bindweed::python;
    python::with_gil([&] {
        python::call(python::import("dnnl._extras.slow_paths", "warn"),
                     {bindweed::cast_text(text)});
    });
}

}  // namespace dnnl::inspection

namespace dnnl::_native {

std::string history_of_descriptor(const primitive_desc_base &pd) {
    return inspection::as_json(inspection::history_of(pd));
}

std::string report_on(const primitive_desc_base &pd) {
    const auto origin = guards::origin_of(pd.get());
    const guards::Signature signature(pd.get(), origin.get());
    const auto route = origin ? guards::route_for(pd.get(), signature, *origin) : nullptr;
    return inspection::report(pd.get(), route.get());
}

std::string argument_name(int key) { return guards::spell_argument(key, dnnl_undefined_primitive); }

void warn_of_slow_paths(bool is_wanted) { inspection::warns = is_wanted; }

}  // namespace dnnl::_native
