#include "signals.hpp"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace dnnl::signals {
namespace {

using Handler = void (*)(int);

constexpr int watched[] = {SIGINT, SIGTERM, SIGALRM};
std::atomic<Handler> handlers[NSIG];

// Python's handlers are such functions.
bool is_plain_function(const struct sigaction &action) {
    return !(action.sa_flags & SA_SIGINFO) && action.sa_handler != SIG_DFL
           && action.sa_handler != SIG_IGN;
}

}  // namespace

std::atomic<bool> Watch::arrived_;

void Watch::pass_on(int signal) {
    handlers[signal].load()(signal);
    arrived_ = true;
}

bool Watch::start() {
    if (syscall(SYS_gettid) != getpid()) return false;
    arrived_ = false;
    for (const int signal : watched) {
        struct sigaction action;
        sigaction(signal, nullptr, &action);
        if (!is_plain_function(action) || action.sa_handler == pass_on) continue;
        handlers[signal] = action.sa_handler;
        action.sa_handler = pass_on;
        sigaction(signal, &action, nullptr);
    }
    return true;
}

void Watch::stop() {
    for (const int signal : watched) {
        struct sigaction action;
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != pass_on) continue;
        action.sa_handler = handlers[signal];
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace dnnl::signals
