// Checks of an index or a length that the library would trust.
#include <cstdio>

#include <bindweed/call.hpp>

namespace bindweed {

void check_index(long double index, std::size_t size) {
    if (index < 0 || index >= size) throw std::out_of_range("index out of range");
}

void check_length(const char *buffer, word value, std::size_t item_size, const char *length,
                  long double count) {
    const std::size_t bytes = buffer_of(value).bytes;
    if (count >= 0 && (bytes == Buffer::unknown || count <= bytes / item_size)) return;
    char message[256];
    std::snprintf(message, sizeof message, "'%s' is %.0Lf, but '%s' has room for %zu", length,
                  count, buffer, bytes / item_size);
    throw refusal(message);
}

}  // namespace bindweed
