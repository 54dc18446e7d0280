// The ownership policy of `handle = true`: a class that wraps a shared C handle. All the Python
// objects for one handle share one cell; `handle_classes.py` has the other half.
#pragma once

#include "classes.hpp"

namespace bindweed {

struct HandleOperations {
    word (*identify)(const void *object);
    Boxed (*clone)(const void *object);
};

// `Allowed` is what `get` must be passed so as not to refuse an empty handle.
template <class T, bool... Allowed>
inline constexpr HandleOperations handle_operations{
    [](const void *object) { return word(static_cast<const T *>(object)->get(Allowed...)); },
    [](const void *object) { return own(new T(*static_cast<const T *>(object))); },
};

// A handle is reset in a copy, as other objects may share the box and need what it holds.
inline Boxed clone(Box *box) { return box->type->handle->clone(box->object); }

inline Boxed identified(Boxed box) {
    if (box->type->handle) box->identity = box->type->handle->identify(box->object);
    return box;
}

}  // namespace bindweed
