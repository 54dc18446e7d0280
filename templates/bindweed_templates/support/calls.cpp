// Calls in flight, their errors, and the way back into Python. Linked into every shim.
#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <bindweed/callbacks.hpp>

namespace bindweed {

Host host;
__thread Thread this_thread;
std::atomic<int> calls_in_flight;
std::atomic<bool> calls_paused;
std::atomic<word> failed_for_thread;

namespace {

// A stack: a signal handler may make a call before Python has asked for the error of the last.
struct Error {
    word record;
    Error *earlier;
};
__thread Error *errors;

pid_t paused_in;

void nap() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

// The library's statics are about to be destroyed under any daemon thread that is inside it.
void leave_if_busy(int status, void *) {
    calls_paused = true;
    if (calls_in_flight == 0) return;
    std::fflush(nullptr);
    _exit(status);
}

}  // namespace

void wait_while_paused() {
    do {
        --calls_in_flight;
        while (calls_paused) nap();
        ++calls_in_flight;
    } while (calls_paused);
}

void pause_calls() {
    paused_in = getpid();
    calls_paused = true;
    // Bounded, as a call may be waiting for the GIL that the forking thread holds.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    const int own = this_thread.within_call;
    while (calls_in_flight > own && std::chrono::steady_clock::now() < deadline) nap();
}

void resume_calls() {
    if (getpid() != paused_in) calls_in_flight = this_thread.within_call;
    calls_paused = false;
}

Call::Call() : thread_(this_thread) { enter_call(thread_); }
Call::~Call() { leave_call(thread_); }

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

Reply::Reply(void *target, word arguments) {
    Thread &thread = this_thread;
    const bool within_call = thread.within_call;
    if (within_call) leave_call(thread);
    backing_ = host.invoke(target, arguments, within_call, &value);
    if (within_call) enter_call(thread);
    thread.python_failed = within_call && !backing_ && value == failed;
}

Reply::~Reply() {
    if (backing_) host.release(backing_);
}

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

using bindweed::word;

extern "C" {

word bindweed_start(word host) {
    bindweed::host = *reinterpret_cast<const bindweed::Host *>(host);
    return 0;
}

// Called from Python's atexit: handlers run last to first, and this must precede the statics'.
word bindweed_prepare_exit() { return on_exit(bindweed::leave_if_busy, nullptr); }

word bindweed_take_error() {
    const std::unique_ptr<bindweed::Error> error(bindweed::errors);
    if (!error) return 0;
    bindweed::errors = error->earlier;
    return error->record;
}

word bindweed_fail_thread(word thread) { return bindweed::failed_for_thread = thread; }
}
