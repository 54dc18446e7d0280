// Boxes, and the classes of the objects in them. None of this needs the GIL.
#include <typeindex>

#include "engine.hpp"

namespace bindweed {
namespace {

// Filled during import, and never destroyed: objects may still be boxed at exit.
auto &polymorphic_types = *new std::unordered_map<std::type_index, const Type *>;

// The memory of the last that went, as temporaries come and go in turn.
std::atomic<void *> spare_box;

[[gnu::noinline]] void *checked(Box *box, const void *tag, bool for_writing) {
    if (!box) throw wrong_type("expected an object, got None");
    const auto about = [&](const char *what) { return box->type->path + std::string(what); };
    if (box->expired()) {
        throw std::invalid_argument(about(" object has expired: it was freed or given away"));
    }
    if (for_writing && box->readonly) throw wrong_type(about(" object is const"));
    if (void *object = box->as(tag)) return object;
    throw wrong_type(about(" object is not of the class that this call needs"));
}

}  // namespace

void *object_in(Box *box, const void *tag, bool for_writing) {
    const bool is_plain = box && box->object && !box->root && box->type->tag == tag;
    return is_plain && !(for_writing && box->readonly) ? box->object
                                                       : checked(box, tag, for_writing);
}

Boxed make_box(const void *object, const Type &type, void (*destroy)(Box *), bool readonly) {
    void *const spare = spare_box.exchange(nullptr, std::memory_order_acquire);
    Boxed box(new (spare ? spare : ::operator new(sizeof(Box))) Box);
    box->object = const_cast<void *>(object);
    box->type = &type;
    box->destroy = destroy;
    box->readonly = readonly;
    return identified(std::move(box));
}

void delete_box(Box *box) {
    box->~Box();
    if (void *other = spare_box.exchange(box, std::memory_order_acq_rel)) ::operator delete(other);
}

void enroll(const std::type_info &info, const Type &type) { polymorphic_types[info] = &type; }

void find_dynamic_type(Box &box, const std::type_info &info, const void *whole,
                       const Overrides *overrides) {
    if (overrides && overrides->python_box) box.wrapper = overrides->python_box->wrapper;
    const auto found = polymorphic_types.find(info);
    if (found == polymorphic_types.end() || found->second == box.type) return;
    void *object = const_cast<void *>(whole);
    // A base that is private or repeated does not lead back to this object.
    if (found->second->upcast(object, box.type->tag) != box.object) return;
    box.object = object;
    box.type = found->second;
    box.downcast = true;
}

void Overrides::hand_back_to_python() {
    python_box->owned = true;
    python_half.reset();
}

Overrides::~Overrides() {
    if (python_half) python_box->object = nullptr;
}

}  // namespace bindweed
