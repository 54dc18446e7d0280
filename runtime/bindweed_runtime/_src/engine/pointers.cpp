// The casters of raw pointers. The package's `addresses` reads a Pointer, a cffi pointer or an
// unusual buffer, and makes the first two.
#include "engine.hpp"
// Python's headers must come first.
#include <bindweed/casters/counted.hpp>

namespace bindweed {
namespace {

constexpr char other_format = '-', void_format = 'v';

Ref ask_addresses(const char *method, std::initializer_list<Value> arguments) {
    return python::call(python::attribute(python::attribute(package, "addresses"), method),
                        arguments);
}

// A span of a contiguous buffer, with its format if that is plain; otherwise null.
Ref export_simply(Value value, char &format) {
    Value span = runtime->export_buffer(value, PyBUF_ND | PyBUF_FORMAT);
    if (!span) return PyErr_Clear(), Ref();
    Ref owned(span);
    const char *text = as<Span>(span)->view.format;
    if (!text || !text[0] || text[1] || !std::strchr("?cbBhHiIqQfdlL", text[0])) return Ref();
    format = text[0] == 'l' ? 'q' : text[0] == 'L' ? 'Q' : text[0];
    return owned;
}

int fit_format(char wanted, char given) {
    if (!wanted || given == wanted) return wanted ? exact + 5 : exact;
    // `char *` takes anything, `void *` goes anywhere, and uint8 stands for any kind of byte.
    const bool are_bytes =
        (wanted == 'B' && std::strchr("bc", given)) || (given == 'B' && wanted == 'b');
    return wanted == 'c' || given == void_format || are_bytes ? converted : no_fit;
}

bool has_zero(Value value) {
    char format;
    const Ref span = PyObject_CheckBuffer(value) ? export_simply(value, format) : Ref();
    return span && std::memchr(as<Span>(span)->buffer.data, 0, as<Span>(span)->buffer.bytes);
}

// Narrows the buffer to the span or the text that it points into, if `thing` has one.
void find_bounds(Value thing, Buffer &found) {
    Buffer whole{};
    if (PyTuple_CheckExact(thing))
        for (Value each : Snapshot(thing)) find_bounds(each, found);
    if (Py_TYPE(thing) == runtime->span_type) whole = as<Span>(thing)->buffer;
    if (PyBytes_Check(thing) || PyUnicode_Check(thing))
        whole = {const_cast<char *>(text_in(thing).data()), text_in(thing).size(), true};
    const std::size_t offset = std::uintptr_t(found.data) - std::uintptr_t(whole.data);
    if (whole.bytes != Buffer::unknown && offset < whole.bytes)
        found = {found.data, whole.bytes - offset, found.readonly || whole.readonly};
}

}  // namespace

void *use_span(Ref span, Call &call) {
    call.slot->buffer = as<Span>(span)->buffer;
    call.held.add(std::move(span));
    return call.slot->buffer.data;
}

char format_in(Value value) {
    char format = other_format;
    if (export_simply(value, format)) return format;
    const Ref name = ask_addresses("format_in", {value});
    return text_in(name).size() == 1 ? text_in(name)[0] : other_format;
}

std::string Pointee::name() const {
    if (format == 'c') return is_const ? "str | bytes | None" : "writable buffer | Pointer | None";
    const Ref items = format ? ask_addresses("name_of", {str({&format, 1})}) : Ref();
    return (is_const ? "buffer" : "writable buffer")
           + (items ? " of " + std::string(text_in(items)) : "") + " | Pointer | None";
}

int Pointee::fit(Value value, bool deep) const {
    if (value == Py_None) return exact;
    if (PyUnicode_Check(value)) return is_text ? exact + 1 : no_fit;
    if (!(python::kind_of(value) & (python::pointer | python::cdata)) && !is_buffer(value))
        return no_fit;
    // A C string would end at the zero, so an overload for a whole string suits better.
    if (deep && is_text && has_zero(value)) return converted - 1;
    return deep && format ? fit_format(format, format_in(value)) : exact;
}

void *Pointee::load(Value value, Call &call, std::size_t least_bytes) const {
    if (!fit(value, false)) python::mismatch(name(), value);
    if (value == Py_None) return nullptr;
    if (PyUnicode_Check(value)) return const_cast<char *>(load_text(value, call).data());
    char given = other_format;
    Ref span = PyObject_CheckBuffer(value) ? export_simply(value, given) : Ref();
    if (format && !fit_format(format, span ? given : format_in(value)))
        raise(ask_addresses("wrong_items", {value, str(name())}));
    if (!span) span = ask_addresses("span_of", {value, format ? Py_True : Py_False});
    const Buffer &buffer = as<Span>(span)->buffer;
    if (buffer.readonly && !is_const)
        python::raise(python::Error::type, "expected a writable buffer, got a read-only one");
    if (buffer.data && buffer.bytes < least_bytes)
        raise(ask_addresses("too_few", {span, cast_integer(least_bytes, 'Q'), str({&format, 1})}));
    return use_span(std::move(span), call);
}

Ref Pointee::cast(const volatile void *address, Call &call) const {
    if (!address) return python::none();
    // What an owner holds now is kept too, as the owner may come to hold something else.
    const Ref owners = python::tuple_of(call.owners);
    const Ref all(PySequence_Concat(owners, Ref(runtime->needs(owners, true))));
    Buffer buffer{const_cast<void *>(address), Buffer::unknown, is_const};
    find_bounds(all, buffer);
    const Ref items = enum_path ? ask("enum_at", {str(enum_path)}) : str({&format, format != 0});
    return ask_addresses("pointer_to", {Ref(runtime->new_span(buffer, all)), items});
}

Buffer checked_bytes(const volatile void *data, long double count, std::size_t item_size,
                     std::size_t room, Call &call) {
    Buffer buffer{const_cast<void *>(data), Buffer::unknown, false};
    const Ref owners = python::tuple_of(call.owners);
    find_bounds(Ref(PySequence_Concat(owners, Ref(runtime->needs(owners, true)))), buffer);
    room = std::min({room, buffer.bytes / item_size, PY_SSIZE_T_MAX / item_size});
    if (count < 0 || count > room) {
        char message[160];
        std::snprintf(message, sizeof message, "the length is %.0Lf, which the data cannot have",
                      count);
        python::raise(python::Error::value, message);
    }
    buffer.bytes = std::size_t(count) * item_size;
    return buffer;
}

Ref cast_view(const Buffer &buffer, char format, bool is_const, Call &call) {
    if (is_const && format == 'B')
        return Ref(PyBytes_FromStringAndSize(static_cast<char *>(buffer.data), buffer.bytes));
    // Through a cell, so that no owner can be given away while the view exists.
    const Ref keeper(object_of(runtime->new_anchor())), owners = python::tuple_of(call.owners);
    runtime->keep(as<Cell>(keeper), owners);
    runtime->keep(as<Cell>(keeper), Ref(runtime->needs(owners, true)));
    return view_of(python::span_of(buffer, keeper), format);
}

Ref view_of(Value span, char format) {
    const Ref bytes(PyMemoryView_FromObject(span));
    return python::call(python::attribute(bytes, "cast"), {str({&format, 1})});
}

void add_owner(Boxed box, Refs &owners, Call &call) {
    owners.add(adopt(std::move(box), call));
    call.owners = owners;
}

const char *load_c_string(Value value, Call &call) {
    if (fit_text(value)) return load_text(value, call).data();
    return static_cast<char *>(pointee<const char>.load(value, call));
}

int fit_objects(Value value, const char *path) {
    return ask_addresses("points_to", {value, str(path)}) == Py_True ? exact : no_fit;
}

void *load_objects(Value value, const Wanted &wanted, Call &call) {
    if (!fit_objects(value, wanted.type.path)) python::mismatch(wanted.name() + " | None", value);
    return use_span(ask_addresses("first_of", {value, wanted.for_writing ? Py_True : Py_False}),
                    call);
}

int fit_cdata(Value value, const char *c_type) {
    if (value == Py_None) return converted;
    const unsigned kind = python::kind_of(value) & (python::pointer | python::cdata);
    if (!kind || ask_addresses("is_of", {value, str(c_type)}) != Py_True) return no_fit;
    return kind == python::cdata ? exact : converted;
}

void *load_cdata(Value value, const char *c_type, Call &call) {
    if (!fit_cdata(value, c_type))
        python::mismatch("<cdata '" + std::string(c_type) + "'> | None", value);
    return value == Py_None ? nullptr : use_span(ask_addresses("span_of", {value, Py_False}), call);
}

Ref cast_cdata(const volatile void *address, const char *c_type, Call &call) {
    if (!address) return python::none();
    return ask_addresses(
        "cdata", {str(c_type), cast_integer(word(address), 'Q'), python::tuple_of(call.owners)});
}

Boxed own_memory(const void *address, void (*destroy)(Box *)) {
    static Type memory{""};
    if (!address) return nullptr;
    Boxed box = make_box(address, memory, destroy, false);
    box->owned = true;
    return box;
}

Ref cast_allocated(Boxed box, Ref (*cast)(void *address, Call &call)) {
    if (!box) return python::none();
    Call call;
    void *const address = box->object;
    call.held.add(adopt(std::move(box), call));
    call.owners = call.held;
    return cast(address, call);
}

void check_index(long double index, std::size_t size) {
    if (index < 0 || index >= size) throw std::out_of_range("index out of range");
}

void check_length(const char *name, const Buffer &buffer, std::size_t item_size, const char *length,
                  long double count) {
    const std::size_t room = buffer.bytes / item_size;
    if (count >= 0 && (buffer.bytes == Buffer::unknown || count <= room)) return;
    char message[256];
    std::snprintf(message, sizeof message, "'%s' is %.0Lf, but '%s' has room for %zu", length,
                  count, name, room);
    throw refusal(message);
}

}  // namespace bindweed
