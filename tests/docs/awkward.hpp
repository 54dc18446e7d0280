// Names that hide Python's own, and comments that look like code or markup.
#include <string>
#include <vector>

namespace awkward {

/// Speeds.
enum class mode {
    fast = 1, ///< No waiting.
    slow = 2, ///< @copydoc fast
    name = 3, ///< Hides what every member has.
};

enum colour { red, green };
enum class nothing {};

/// A point in \f$\mathbb{R}^2\f$, as \f$\href{script:x}{\text{<img src=x>}}\f$ and \f$x^\f$.
struct point {
    int x; ///< From the left.
    float weights[2];
    const int id = 0;
};

/// Holds """ and {{ 1 + 1 }} and <script>alert(1)</script> and [x](script:x) and :ref:`y`.
///
/// .. include:: nowhere
struct shelf {
    shelf() {}
    /// Fills it, at the speed #awkward::mode::fast unless told.
    /// @param from The first item.
    explicit shelf(int from, mode how = mode::fast) {}

    std::vector<int> list() const { return {1}; }
    std::string str() const { return "s"; }
    int typing(int) const { return 1; }
    int awkward(const std::vector<int> &collections) const { return 1; }
    static int property() { return 1; }
    static const int bytes = 4;

    double half(double x) const { return x / 2; }
    int half(int x) const { return x / 2; }
    point corner() const { return {}; }
};

struct rack : shelf {
    std::string half() const { return "hides the other two"; }
};

class sealed {
    sealed();
};

namespace inner {
/// Counts.
inline int count(const shelf &s, colour c = red) { return 0; }
}

}
