// Durations, and the times of the system's clock. `times.py` does the sums.
#pragma once

#include <chrono>

#include "lasting.hpp"
#include "numbers.hpp"

namespace bindweed {

template <class Duration, bool IsTime> struct TicksCaster {
    using Ticks = typename Duration::rep;

    static std::string name() { return IsTime ? "datetime" : "timedelta"; }
    static int fit(Value value, bool) {
        const Ref fits = python::call(helper("times", "fits"), {value, cast_integer(IsTime, '?')});
        return load_integer(fits, '?') ? exact : no_fit;
    }
    static Duration load(Value value, Call &call) {
        if (!fit(value, true)) python::mismatch(name(), value);
        const Ref ticks = convert("ticks_in", value, std::is_integral_v<Ticks>);
        return Duration(Caster<Ticks>::load(ticks, call));
    }
    static Ref cast(Duration duration, Call &call) {
        return convert("from_ticks", bindweed::cast(duration.count(), call), IsTime);
    }
    static Ref convert(const char *function, Value value, bool flag) {
        return python::call(helper("times", function),
                            {value, cast_integer(Duration::period::num, 'q'),
                             cast_integer(Duration::period::den, 'q'), cast_integer(flag, '?')});
    }
};

template <class Ticks, class Period> struct Caster<std::chrono::duration<Ticks, Period>>
    : TicksCaster<std::chrono::duration<Ticks, Period>, false> {};

template <class Duration>
struct Caster<std::chrono::time_point<std::chrono::system_clock, Duration>>
    : TicksCaster<Duration, true> {
    using Time = std::chrono::time_point<std::chrono::system_clock, Duration>;
    using Ticks = TicksCaster<Duration, true>;

    static Time load(Value value, Call &call) { return Time(Ticks::load(value, call)); }
    static Ref cast(Time time, Call &call) { return Ticks::cast(time.time_since_epoch(), call); }
};

}  // namespace bindweed
