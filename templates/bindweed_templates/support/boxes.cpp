// Boxes and their locks.
#include <chrono>
#include <thread>
#include <typeindex>
#include <unordered_map>
#include <utility>

#include <bindweed/classes.hpp>

namespace bindweed {
namespace {

// Filled during import, and never destroyed: objects may still be boxed at exit.
auto &polymorphic_types = *new std::unordered_map<std::type_index, const Type *>;

}  // namespace

void *object_in(Box *box, const void *tag, bool for_writing) {
    if (!box) throw wrong_type("expected an object, got None");
    const auto about = [&](const char *what) { return box->type->path + std::string(what); };
    if (box->expired()) {
        throw std::invalid_argument(about(" object has expired: it was freed or given away"));
    }
    if (for_writing && box->readonly) throw wrong_type(about(" object is const"));
    if (void *object = box->type->upcast(box->object, tag)) return object;
    throw wrong_type(about(" object is not of the class that this call needs"));
}

Boxed make_box(const void *object, const Type &type, void (*destroy)(Box *), bool readonly) {
    Boxed box(new Box);
    box->object = const_cast<void *>(object);
    box->type = &type;
    box->destroy = destroy;
    box->readonly = readonly;
    return reidentified(std::move(box));
}

void delete_box(Box *box) { delete box; }

Boxed clone(Box *box) {
    object_in(box, box->type->tag, true);
    return Boxed(box->type->clone(box->object));
}

Boxed reidentified(Boxed box) {
    if (box->type->identify) box->identity = box->type->identify(box->object);
    return box;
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

void surrender(Box *box, Overrides *overrides) {
    if (!box->owned) throw std::invalid_argument("the object is not Python's to give away");
    box->owned = false;
    if (overrides) {
        overrides->python_retained = true;
        host.retain(box->cell);
    } else {
        box->object = nullptr;
    }
}

void Overrides::attach_to_python(Box *box, word methods) {
    python_box = box;
    python_methods = methods;
    box->overridden = true;
}

void Overrides::hand_back_to_python() {
    python_box->owned = true;
    if (std::exchange(python_retained, false)) host.release(python_box->cell);
}

void *Overrides::python_method(std::size_t index) const {
    return python_methods ? buffer_of(items_of<word>(python_methods)[index]).data : nullptr;
}

Overrides::~Overrides() {
    if (!python_retained) return;
    python_box->object = nullptr;
    host.release(python_box->cell);
}

bool Lock::merge(Box *box, bool exclusive) {
    bool found = false;
    for (std::size_t i = 0; i < count_;) {
        if (at(i).box != box) {
            ++i;
        } else if (!found) {
            found = true;
            at(i).exclusive |= exclusive;
            any_exclusive_ |= exclusive;
            ++i;
        } else {  // shared claims may repeat, but not beside an exclusive one
            at(i) = at(count_ - 1);
            if (count_-- > inline_count) rest_.pop_back();
        }
    }
    return found;
}

void Lock::wait() {
    for (unsigned tries = 0; !try_acquire(); ++tries) {
        if (tries < 64) std::this_thread::yield();
        else std::this_thread::sleep_for(std::chrono::microseconds(20 + tries % 61));
    }
}

}  // namespace bindweed
