// A backward resampling takes an open layout from its hint, but oneDNN's cache tells only its
// other arguments apart. So the choice is made before oneDNN is asked.
// Releases: >=3.2
#include "resampling_hints.hpp"

#include "common.hpp"

namespace dnnl::workarounds {

memory::desc chosen_like(const memory::desc &md, const memory::desc &model) {
    const Layout open(md.get(/*allow_empty=*/true)), layout(model.get());
    const bool is_open = open.format == Layout::Format::any && layout.dims == open.dims;
    return is_open && layout.is_known_strided() ? in_type(layout, open.type) : md;
}

}  // namespace dnnl::workarounds
