// Zeroed native memory, which a Span owns.
#pragma once

#include "span.hpp"

using platform::huge_page;

inline std::atomic<std::size_t> allocated_spans, allocated_bytes;

inline void free_block(Span *span) {
    --allocated_spans, allocated_bytes -= span->buffer.bytes;
    if (span->mapped_bytes) platform::unmap_pages(span->block, span->mapped_bytes);
    else std::free(span->block);
}

// On huge pages, code that streams through a large block misses the TLB far less.
inline PyObject *allocate_span(std::size_t bytes, std::size_t alignment) {
    Owned self(new_span({}, Py_None));
    if (!self) return nullptr;
    Span *span = as<Span>(self.get());
    const bool is_huge = bytes >= huge_page;
    if (is_huge) alignment = std::max(alignment, huge_page), span->mapped_bytes = bytes + alignment;
    void *block = bytes >> 62 ? nullptr
                  : is_huge   ? platform::map_pages(span->mapped_bytes)
                              : std::calloc(1, bytes + alignment);
    if (!block) return PyErr_Format(PyExc_MemoryError, "cannot allocate %zu bytes", bytes);
    span->block = block, span->free_block = free_block;
    span->buffer = {as<char>(block) + -std::uintptr_t(block) % alignment, bytes, false};
    if (is_huge) platform::prefer_huge_pages(span->buffer.data, bytes);
    ++allocated_spans, allocated_bytes += bytes;
    return self.release();
}

inline PyObject *allocate_bytes(PyObject *, PyObject *arguments) {
    Py_ssize_t bytes, alignment;
    return PyArg_ParseTuple(arguments, "nn", &bytes, &alignment) ? allocate_span(bytes, alignment)
                                                                 : nullptr;
}

inline PyObject *allocated(PyObject *, PyObject *) {
    return Py_BuildValue("nn", allocated_spans.load(), allocated_bytes.load());
}
