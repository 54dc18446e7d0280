// Hooks that take C++ values.
#include "guards/hooks.hpp"

namespace guards {

using depot::books::note;
using std::to_string;

void note_call(const char *where, int value, int factor, int constant) {
    note(where + (" " + to_string(value)) + " " + to_string(factor) + " " + to_string(constant));
    if (value < 0) throw bindweed::refusal("the value is negative");
    if (factor == 0) throw bindweed::wrong_type("zero is no factor");
}

void note_result(int value, int result) {
    if (result > 1000) throw bindweed::refusal("the result is too large");
    note(to_string(value) + " gave " + to_string(result));
}

void note_again() { note("again"); }

void check_more(const depot::item &self, int more) {
    if (self.weight + more < 0) throw bindweed::refusal("the weight would be negative");
}

void note_weight(const char *where, const depot::item &made) {
    if (made.weight == 13) throw bindweed::refusal("13 is unlucky");
    note(where + (" " + to_string(made.weight)));
}

int divide_safely(int top, int bottom) { return bottom ? top / bottom : -1; }

depot::crate round_crate(int size) {
    if (size < 0) throw bindweed::refusal("the size is negative");
    return depot::crate((size + 9) / 10 * 10);
}

int doubled(int value) { return 2 * value; }

}  // namespace guards
