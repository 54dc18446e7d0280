// What a cell keeps alive.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common.hpp"

// Not a list and a dict, which the collector would empty before the C++ object is destroyed.
struct bindweed::Links {
    std::set<PyObject *> kept;  // for good
    // Until another takes the name. Each has the clock's reading when it was stored.
    std::multimap<std::string, std::pair<PyObject *, std::uint64_t>> held;
};

// A cell that refers to nothing can be in no cycle, so the collector is spared it until then.
inline void track(Cell *cell) {
    if (!std::exchange(cell->is_tracked, true)) PyObject_GC_Track(cell);
}

inline Links &links_of(Cell *cell) {
    if (!cell->links) cell->links = new Links, track(cell);
    return *cell->links;
}

template <class Visit> void for_each_link(const Cell *cell, Visit visit, bool held = true) {
    if (!cell->links) return;
    for (PyObject *kept : cell->links->kept) visit(kept);
    if (!held) return;
    for (const auto &entry : cell->links->held) visit(entry.second.first);
}

template <class Visit> bool for_each_item(PyObject *thing, Visit visit) {
    if (!PyTuple_CheckExact(thing)) return false;
    for (Py_ssize_t i = 0; i < Py_SIZE(thing); ++i) visit(PyTuple_GetItem(thing, i));
    return true;
}

inline PyObject *linked(PyObject *thing) {
    if (is_cell(thing)) ++as<Cell>(thing)->keepers;
    return Py_NewRef(thing);
}

inline void unlink(PyObject *thing) {
    if (is_cell(thing)) --as<Cell>(thing)->keepers;
    Py_DECREF(thing);
}

// What a borrowed object must keep, its root keeps: the borrower may go first.
inline Cell *root_of(Cell *cell) { return cell->root ? cell->root : cell; }

inline void link(Cell *cell, PyObject *thing) {
    if (thing == object_of(cell) || thing == Py_None || !cell->box) return;
    if (for_each_item(thing, [&](PyObject *item) { link(cell, item); })) return;
    if (links_of(cell).kept.insert(thing).second) linked(thing);
}

inline void keep(Cell *cell, PyObject *thing) {
    const RuntimeLock guard;
    link(root_of(cell), thing);
}

// A borrowed object depends on its owner's root, so a walk along a tree builds no chain.
inline void borrow_from(Cell *cell, PyObject *owner) {
    const RuntimeLock guard;
    if (!is_cell(owner) || !as<Cell>(owner)->box) return link(cell, owner);
    Cell *root = root_of(as<Cell>(owner));
    if (root == as<Cell>(owner)) link(cell, owner);
    else for_each_link(as<Cell>(owner), [&](PyObject *each) { link(cell, each); });
    if (cell->root || !root->box) return;
    cell->root = root;
    cell->box->root = root->box;
    if (!cell->box->presence) cell->box->presence = as<Cell>(owner)->box->presence;
    cell->box->epoch = as<Cell>(owner)->box->epoch.load();
}

inline std::string full_name(const Cell *cell, const std::string &name) {
    return cell->root ? name + '@' + std::to_string(std::uintptr_t(cell->box->object)) : name;
}

// Of two calls that overlap, either may have stored its pointer last, so both things stay.
inline void hold(Cell *cell, const char *name, PyObject *thing, std::uint64_t since) {
    const RuntimeLock guard;
    if (!root_of(cell)->box) return;
    auto &held = links_of(root_of(cell)).held;
    std::vector<PyObject *> replaced;
    std::string key = full_name(cell, name);
    for (auto [each, end] = held.equal_range(key); each != end;) {
        const bool is_older = each->second.second <= since;
        if (is_older) replaced.push_back(each->second.first);
        each = is_older ? held.erase(each) : std::next(each);
    }
    held.emplace(std::move(key), std::pair(linked(thing), ++runtime->clock));
    for (PyObject *each : replaced) unlink(each);
}

// Takes the references. They are gathered first, as making a tuple may run any Python code.
inline PyObject *tuple_from(const std::vector<PyObject *> &things) {
    PyObject *tuple = PyTuple_New(things.size());
    for (std::size_t i = 0; tuple && i < things.size(); ++i) PyTuple_SetItem(tuple, i, things[i]);
    return tuple;
}

inline PyObject *held(Cell *cell, const char *name) {
    const RuntimeLock guard;
    std::vector<PyObject *> found;
    if (const Links *links = root_of(cell)->links)
        for (auto [each, end] = links->held.equal_range(full_name(cell, name)); each != end; ++each)
            found.push_back(Py_NewRef(each->second.first));
    return tuple_from(found);
}

inline void gather_needs(PyObject *thing, bool with_held, std::vector<PyObject *> &found) {
    const auto add = [&](PyObject *each) { found.push_back(Py_NewRef(each)); };
    if (for_each_item(thing, [&](PyObject *item) { gather_needs(item, with_held, found); })) return;
    if (!is_cell(thing)) return add(thing);
    for_each_link(root_of(as<Cell>(thing)), add, with_held);
    if (as<Cell>(thing)->root) for_each_link(as<Cell>(thing), add);
}

inline PyObject *needs(PyObject *thing, bool with_held) {
    const RuntimeLock guard;
    std::vector<PyObject *> found;
    gather_needs(thing, with_held, found);
    return tuple_from(found);
}

// What was borrowed from the object expires, and the object itself does not.
inline void invalidate(Cell *cell) {
    if (root_of(cell)->box && !cell->box->expired()) cell->box->epoch = ++root_of(cell)->box->epoch;
}
