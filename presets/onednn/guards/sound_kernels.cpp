#include "sound_kernels.hpp"

#include <mutex>
#include <unordered_map>

namespace dnnl::guards {
namespace {

struct SoundKernel {
    dnnl::handle<dnnl_primitive_desc_t> pin;  // so that no other implementation gets its address
    Tables tables;
    bool hides_scratchpad;
    std::shared_ptr<const Signature> signature;
};

// Never destroyed, as descriptors may outlive static objects.
auto &sound_kernels = *new std::unordered_map<const void *, SoundKernel>;
std::mutex sound_kernels_mutex;

// The attribute is a part of the implementation.
const void *implementation_in(const_dnnl_primitive_desc_t pd) {
    const_dnnl_primitive_attr_t attr = nullptr;
    dnnl_primitive_desc_get_attr(pd, &attr);
    return attr;
}

// With these, the arguments are not what the implementation says.
bool is_disguised(const Origin &origin) {
    return origin.size_for_zero != 0 || !origin.conditions.empty();
}

}  // namespace

std::shared_ptr<const Signature> signature_if_sound(const_dnnl_primitive_desc_t pd,
                                                    const Origin &origin) {
    if (is_disguised(origin)) return nullptr;
    const std::lock_guard lock(sound_kernels_mutex);
    const auto found = sound_kernels.find(implementation_in(pd));
    if (found == sound_kernels.end()) return nullptr;
    const SoundKernel &known = found->second;
    const bool is_same =
        known.hides_scratchpad == origin.hides_scratchpad && known.tables == origin.tables;
    return is_same ? known.signature : nullptr;
}

void note_sound(const_dnnl_primitive_desc_t pd, const Origin &origin,
                std::shared_ptr<const Signature> signature) {
    const std::size_t capacity = get_primitive_cache_capacity();
    const std::lock_guard lock(sound_kernels_mutex);
    // oneDNN does not say which it has dropped, so all go when some must have been.
    if (sound_kernels.size() >= capacity) sound_kernels.clear();
    dnnl_primitive_desc_t pin;
    if (capacity == 0 || is_disguised(origin)
        || dnnl_primitive_desc_clone(&pin, pd) != dnnl_success)
        return;
    sound_kernels.insert_or_assign(
        implementation_in(pd), SoundKernel{dnnl::handle<dnnl_primitive_desc_t>(pin), origin.tables,
                                           origin.hides_scratchpad, std::move(signature)});
}

}  // namespace dnnl::guards
