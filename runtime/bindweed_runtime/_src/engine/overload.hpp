// One shim function, with the data that says how to call it.
#pragma once

#include "engine.hpp"

namespace bindweed {

// A keeper is the index of a parameter, or one of these.
constexpr int the_result = -1, the_module = -2;

struct Lifetime {
    enum How { keeps, inherits, copies, holds, reads, invalidates };
    int keeper, how, kept;
    std::string name;  // under which it is held
};

struct Overload {
    struct Argument {
        Parameter caster;
        Value name;           // null if it is positional only
        Value default_value;  // null if it has none
        bool refuses_none, gives_away;
        bool is_screened;  // some values must not reach its caster
    };

    // Reads what `Declaration.describe()` gives. That is kept for good, as this borrows from it.
    explicit Overload(Value description);

    // Puts each argument in its place, or null for a default. False if the call has another shape.
    bool arrange(const Value *given, std::size_t count, Value keywords, Value *places) const;

    // Greater for a better fit of the arguments from `start` on; 0 for none.
    long rank(Items<Value> places, std::size_t start, bool deep) const;

    // The engine is compiled as one unit.
    [[gnu::always_inline]] inline Ref call(const Value *places, bool &has_loaded) const;

    std::size_t required = 0, size = 0;  // how many arguments
    std::size_t slot_count = 0;          // for the arguments and the results
    Value declaration;
    Value wrapper;  // if the call goes through Python first
    ShimFunction function;
    std::vector<Argument> arguments;
    std::vector<Result> results;
    std::vector<Lifetime> lifetimes;
    std::vector<word> success;  // the statuses that are no failure, if the first result is one
    bool releases_gil, constructs, gives_away = false;
    bool has_lifetimes;
    bool is_fallback;    // it is chosen only if no other fits
    Result only_result;  // null unless it is simply returned
};

}  // namespace bindweed
