// Writes the JSON in which a report crosses to Python.
#pragma once

#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

namespace dnnl::inspection {

// Of a name or a sentence of our own or oneDNN's, which has no control characters.
inline std::string json_text(const std::string &text) {
    std::ostringstream written;
    written << std::quoted(text);
    return written.str();
}

inline std::string json_list(const std::vector<std::string> &items) {
    std::string joined;
    for (const std::string &item : items) joined += (joined.empty() ? "" : ",") + item;
    return "[" + joined + "]";
}

template <class Items, class Write> std::string json_list(const Items &items, const Write &write) {
    std::vector<std::string> written;
    for (const auto &item : items) written.push_back(write(item));
    return json_list(written);
}

}  // namespace dnnl::inspection
