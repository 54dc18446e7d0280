#include "nibbles.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include <oneapi/dnnl/dnnl_debug.h>

#include "copies.hpp"

namespace dnnl::routes {
namespace {

// The value of each of the 16 codes.
using Codes = std::array<float, 16>;

Codes codes_of(dnnl_data_type_t type) {
    const std::string_view name = dnnl_dt2str(type);
    constexpr float e2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6}, e3m0[] = {0, 0.25, 0.5, 1, 2, 4, 8, 16};
    Codes codes;
    for (int code = 0; code < 16; ++code) {
        if (name == "u4" || name == "s4") codes[code] = name == "s4" && code > 7 ? code - 16 : code;
        else codes[code] = (name == "f4_e2m1" ? e2m1 : e3m0)[code & 7] * (code & 8 ? -1 : 1);
    }
    return codes;
}

// Rounds to the nearest value, with ties to the even code, and stops at the ends of the range.
class Encoder {
public:
    explicit Encoder(dnnl_data_type_t type)
        : codes_(codes_of(type)),
          is_integer_(codes_[1] == 1),
          least_(*std::min_element(codes_.begin(), codes_.end())) {}

    int operator()(float value) const {
        // Adding 1.5 * 2^23 leaves no bits for a fraction.
        if (is_integer_) return int(std::clamp(value, least_, least_ + 15) + 0x1.8p23f) & 15;
        int code = 0;
        for (int next = 1; next < 8; ++next) {
            const float middle = (codes_[next - 1] + codes_[next]) / 2;
            code += next % 2 ? std::fabs(value) > middle : std::fabs(value) >= middle;
        }
        return code | std::signbit(value) << 3;
    }

private:
    Codes codes_;
    bool is_integer_;
    float least_;
};

// What an index along one dimension adds to an element's place, for each index up to `count`.
Dims places_along(const Layout &layout, std::size_t dim, dnnl_dim_t count) {
    Dims places(count);
    for (dnnl_dim_t index = 0; index < count; ++index) {
        dnnl_dim_t rest = index, step = 1;
        for (std::size_t block = layout.block_sizes.size(); block-- > 0;) {
            const dnnl_dim_t size = layout.block_sizes[block];
            if (std::size_t(layout.block_dims[block]) == dim) {
                places[index] += rest % size * step;
                rest /= size;
            }
            step *= size;
        }
        places[index] += rest * layout.strides[dim];
    }
    return places;
}

// Calls `visit` with the place in each of two layouts of every element up to `dims`.
class NibbleWalk {
public:
    NibbleWalk(const Layout &from, const Layout &to, const Dims &dims)
        : start_{from.offset, to.offset} {
        Dims order = to.stepping_order();
        for (std::size_t dim = 0; dim < dims.size(); ++dim)
            if (to.dims[dim] == 1 && (dims[dim] > 1 || order.empty())) order.push_back(dim);
        for (const dnnl_dim_t dim : order)
            axes_.push_back({places_along(from, dim, dims[dim]), places_along(to, dim, dims[dim])});
    }

    template <class Visit> void operator()(const Visit &visit) const {
        walk(axes_.size() - 1, start_[0], start_[1], visit);
    }

private:
    template <class Visit>
    void walk(std::size_t axis, dnnl_dim_t there, dnnl_dim_t here, const Visit &visit) const {
        const dnnl_dim_t *from = axes_[axis][0].data(), *to = axes_[axis][1].data();
        for (std::size_t index = 0, count = axes_[axis][0].size(); index < count; ++index) {
            if (axis == 0) visit(there + from[index], here + to[index]);
            else walk(axis - 1, there + from[index], here + to[index], visit);
        }
    }

    std::array<dnnl_dim_t, 2> start_;
    std::vector<std::array<Dims, 2>> axes_;  // innermost first
};

int nibble_at(const char *data, std::size_t place) { return data[place / 2] >> place % 2 * 4 & 15; }

void set_nibble(char *data, std::size_t place, int code) {
    const int shift = place % 2 * 4;
    data[place / 2] = (data[place / 2] & ~(15 << shift)) | code << shift;
}

// `move(source, there, target, here)` copies one element.
template <class Move> void add_walk(Route &route, const Tensor &from, const Tensor &to, Move move) {
    const NibbleWalk walk(from.layout, to.layout, to.layout.dims);
    route.add_traced("dnnl:4_bit_copy", to.layout.parts[0].size, [=](const Frame &frame) {
        const char *source = frame.address(from);
        char *target = frame.address(to);
        walk([=](dnnl_dim_t there, dnnl_dim_t here) { move(source, there, target, here); });
    });
}

void clear_padding(Route &route, const Tensor &to) {
    const NibbleWalk walk(to.layout, to.layout, to.layout.padded_dims);
    route.add_code([=](const Frame &frame) {
        char *target = frame.address(to);
        walk([=](dnnl_dim_t, dnnl_dim_t here) { set_nibble(target, here, 0); });
    });
}

// The common case has a loop of its own, which the compiler can vectorize.
template <class Byte>
[[gnu::optimize("O3")]] void pack_bytes(const Byte *__restrict from, std::uint8_t *__restrict to,
                                        std::size_t pairs, Byte least, Byte most) {
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        Byte low = from[2 * pair], high = from[2 * pair + 1];
        low = low < least ? least : low > most ? most : low;
        high = high < least ? least : high > most ? most : high;
        to[pair] = (low & 15) | high * 16;
    }
}

bool try_packing_bytes(Route &route, const Tensor &from, const Tensor &to) {
    const Layout &source = from.layout, &target = to.layout;
    const Codes codes = codes_of(target.type);
    const auto [least, most] = std::minmax_element(codes.begin(), codes.end());
    const bool is_signed = source.type == dnnl_s8, is_integer = codes[1] == 1;
    const auto is_solid = [](const Layout &each) {
        return each.is_plain() && !each.is_irregular();
    };
    if (!(is_signed || source.type == dnnl_u8) || !is_integer || !is_solid(source)
        || !is_solid(target) || source.stepping_order() != target.stepping_order()
        || source.elements() % 2 != 0)
        return false;
    route.add_code([=, least = int(*least), most = int(*most),
                    pairs = source.elements() / 2](const Frame &frame) {
        const void *bytes = frame.address(from);
        auto *packed = reinterpret_cast<std::uint8_t *>(frame.address(to));
        if (is_signed)
            pack_bytes<std::int8_t>(static_cast<const std::int8_t *>(bytes), packed, pairs, least,
                                    most);
        else
            pack_bytes<std::uint8_t>(static_cast<const std::uint8_t *>(bytes), packed, pairs, 0,
                                     most);
    });
    return true;
}

}  // namespace

void copy_nibbles(Route &route, const Tensor &from, const Tensor &to) {
    const dnnl_data_type_t type = from.layout.type;
    if (!to.layout.is_packed()) {
        const bool is_final = to.layout.type == dnnl_f32 && !to.layout.is_padded();
        const Tensor wide =
            is_final ? to : route.temporary({to.layout.dims, memory::data_type::f32, Dims()});
        add_walk(route, from, wide,
                 [codes = codes_of(type)](const char *source, auto there, char *target, auto here) {
                     std::memcpy(target + here * 4, &codes[nibble_at(source, there)], 4);
                 });
        if (!is_final) copy(route, wide, to);
        return;
    }
    if (try_packing_bytes(route, from, to)) return;
    if (type != to.layout.type && type != dnnl_f32)
        return copy_nibbles(route, converted(route, from, in_type(from.layout, dnnl_f32)), to);
    if (to.layout.is_padded()) clear_padding(route, to);
    if (type == to.layout.type)
        return add_walk(route, from, to,
                        [](const char *source, auto there, char *target, auto here) {
                            set_nibble(target, here, nibble_at(source, there));
                        });
    add_walk(route, from, to,
             [encode = Encoder(to.layout.type)](const char *source, auto there, char *target,
                                                auto here) {
                 float value;
                 std::memcpy(&value, source + there * 4, 4);
                 set_nibble(target, here, encode(value));
             });
}

}  // namespace dnnl::routes
