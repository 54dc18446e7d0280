// The hooks that preset.toml names.
#pragma once

#include <sstream>

#include <bindweed/box.hpp>
#include <bindweed/shim.hpp>

#include "depot.hpp"

namespace guards {

using bindweed::Box;
using bindweed::Buffer;
using bindweed::Entry;
using bindweed::Items;

// In values.cpp
void note_call(const char *where, int value, int factor, int constant);
void note_result(int value, int result);
void note_again();
void check_more(const depot::item &self, int more);
void note_weight(const char *where, const depot::item &made);
int divide_safely(int top, int bottom);
depot::crate round_crate(int size);
int doubled(int value);

template <class... T> void note_arguments(const bindweed::Named<T> &...each) {
    std::ostringstream line;
    ((line << each.name << '=' << each.value << ';'), ...);
    depot::books::note(line.str());
}

// In boxes.cpp
int weigh(Box *thing);
void empty_out(Box *thing);
void set_label(Box *box, int label);
int label_of(Box *box);
long long identity_of(Box *box);
bool enter(Box *room, int milliseconds, bool alone);
long long measure(Buffer data);
std::string reverse(Buffer text);
long long total(Items<long long> numbers);
int weigh_all(Items<Box *> things);
std::vector<int> measure_all(const Items<Buffer> &blocks);
int price(Items<Entry> things);

}  // namespace guards
