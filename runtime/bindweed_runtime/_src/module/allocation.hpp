// Zeroed native memory, which a Span owns.
#pragma once

#include <sys/mman.h>

#include "span.hpp"

constexpr std::size_t huge_page = 2 << 20;

inline std::atomic<std::size_t> allocated_spans, allocated_bytes;

inline void free_block(Span *span) {
    --allocated_spans, allocated_bytes -= span->buffer.bytes;
    if (span->mapped_bytes) munmap(span->block, span->mapped_bytes);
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
                  : is_huge   ? mmap(nullptr, span->mapped_bytes, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                              : std::calloc(1, bytes + alignment);
    if (!block || block == MAP_FAILED)
        return PyErr_Format(PyExc_MemoryError, "cannot allocate %zu bytes", bytes);
    span->block = block, span->free_block = free_block;
    span->buffer = {as<char>(block) + -std::uintptr_t(block) % alignment, bytes, false};
    if (is_huge) madvise(span->buffer.data, bytes, MADV_HUGEPAGE);  // a kernel may have none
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
