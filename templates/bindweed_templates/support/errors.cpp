// How a call ends: with its result, or with an error that is recorded for Python to take.
#include <cxxabi.h>
#include <pthread.h>

#include <cstdlib>
#include <utility>

#include <bindweed/call.hpp>

namespace bindweed {

std::atomic<word> failed_for_thread;

namespace {

// A stack: a signal handler may make a call before Python has asked for the error of the last.
struct Error {
    word record;
    Error *earlier;
};
__thread Error *errors;

}  // namespace

void Call::check_callbacks() {
    if (failed_for_thread.load(std::memory_order_relaxed) != 0) {
        word self = static_cast<word>(pthread_self());
        thread_.python_failed |= failed_for_thread.compare_exchange_strong(self, 0);
    }
    if (thread_.python_failed) throw python_failure();
}

word Call::result(word value) {
    check_callbacks();
    if (value == failed) errors = new Error{0, errors};
    return value;
}

word Call::result(Boxed box) {
    check_callbacks();
    return to_word(box.release());
}

void record_error(const char *kind, const char *message, word fields) {
    errors = new Error{pack({pack_text(kind), pack_text(message ? message : ""), fields}), errors};
}

word fail() {
    try {
        throw;
    } catch (const abi::__forced_unwind &) {
        throw;  // Python ends a daemon thread this way
    } catch (...) {
        if (std::exchange(this_thread.python_failed, false)) {
            record_error("python", "");
            return failed;
        }
        if (record_bound_exception()) return failed;
    }
    try {
        throw;
    } catch (const refusal &error) {
        record_error("refusal", error.what());
    } catch (const wrong_type &error) {
        record_error("TypeError", error.what());
    } catch (const overflow &error) {
        record_error("OverflowError", error.what());
    } catch (const std::invalid_argument &error) {
        record_error("ValueError", error.what());
    } catch (const std::out_of_range &error) {
        record_error("IndexError", error.what());
    } catch (const std::bad_alloc &error) {
        record_error("MemoryError", error.what());
    } catch (const std::exception &error) {
        record_error("RuntimeError", error.what());
    } catch (const char *message) {
        record_error("RuntimeError", message);
    } catch (...) {
        const std::type_info *type = abi::__cxa_current_exception_type();
        char *name = type ? abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr) : nullptr;
        record_error("RuntimeError",
                     (std::string("C++ threw ") + (name ? name : "something")).c_str());
        std::free(name);
    }
    return failed;
}

}  // namespace bindweed

using bindweed::word;

extern "C" {

word bindweed_take_error() {
    const std::unique_ptr<bindweed::Error> error(bindweed::errors);
    if (!error) return 0;
    bindweed::errors = error->earlier;
    return error->record;
}

word bindweed_fail_thread(word thread) { return bindweed::failed_for_thread = thread; }
}
