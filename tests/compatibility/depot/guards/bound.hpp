// Bound along with the library, though the library does not have it.
#pragma once

namespace depot {
inline int opening_hour() { return 9; }

namespace _private {
inline int closing_hour() { return 17; }
}  // namespace _private
}  // namespace depot
