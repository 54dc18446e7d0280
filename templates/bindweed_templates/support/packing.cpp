// Results of more than one word, in memory that Python frees.
#include <algorithm>
#include <cstdlib>
#include <new>

#include <bindweed/call.hpp>

namespace bindweed {

word *allocate_words(std::size_t count, std::size_t words) {
    auto *first = static_cast<word *>(std::malloc((1 + words) * sizeof(word)));
    if (!first) throw std::bad_alloc();
    first[0] = static_cast<word>(count);
    return first;
}

word pack(std::initializer_list<word> words) {
    word *first = allocate_words(words.size(), words.size());
    std::copy(words.begin(), words.end(), first + 1);
    return to_word(first);
}

word pack_text(std::string_view text) {
    word *first = allocate_words(text.size(), text.size() / sizeof(word) + 1);
    text.copy(reinterpret_cast<char *>(first + 1), text.size());
    return to_word(first);
}

}  // namespace bindweed
