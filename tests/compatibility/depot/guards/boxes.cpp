// Hooks that take their arguments as they crossed.
#include "guards/hooks.hpp"

namespace guards {

int weigh(Box *thing) { return thing ? bindweed::get<const depot::item>(thing).weight : -1; }

void empty_out(Box *thing) { bindweed::get<depot::item>(thing).weight = 0; }

void set_label(Box *box, int label) { box->state = std::make_shared<int>(label); }

int label_of(Box *box) { return box->state ? *box->state_as<int>() : 0; }

long long identity_of(Box *box) { return box->identity; }

bool enter(Box *room, int milliseconds, bool alone) {
    bindweed::Lock lock;
    lock.add(room, alone);
    lock.acquire();
    return depot::books::meet(milliseconds);
}

long long measure(Buffer data) {
    if (!data.data) return -1;
    if (data.bytes == Buffer::unknown) return -2;
    if (!data.readonly) static_cast<char *>(data.data)[0] = '!';
    return data.bytes;
}

std::string reverse(Buffer text) {
    const std::string forward(static_cast<const char *>(text.data), text.bytes);
    return {forward.rbegin(), forward.rend()};
}

long long total(Items<long long> numbers) {
    long long sum = 0;
    for (std::size_t index = 0; index < numbers.size(); ++index) sum = 100 * sum + numbers[index];
    return sum;
}

int weigh_all(Items<Box *> things) {
    int sum = 0;
    for (Box *each : things) sum = 100 * sum + weigh(each) + label_of(each);
    return sum;
}

std::vector<int> measure_all(const Items<Buffer> &blocks) {
    std::vector<int> sizes;
    for (const Buffer &each : blocks) sizes.push_back(measure(each));
    return sizes;
}

int price(Items<Entry> things) {
    int sum = 0;
    for (const Entry &each : things) sum += each.key * weigh(each.box);
    return sum;
}

}  // namespace guards
