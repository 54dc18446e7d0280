// The way back into Python.
#include <bindweed/callbacks.hpp>

namespace bindweed {

Host host;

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

}  // namespace bindweed

extern "C" bindweed::word bindweed_start(bindweed::word host) {
    bindweed::host = *reinterpret_cast<const bindweed::Host *>(host);
    return 0;
}
