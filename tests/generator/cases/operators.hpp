#include <cstddef>
#include <ostream>
struct money {
    int cents;
    explicit money(int cents = 0) : cents(cents) {}
    money operator+(const money &other) const { return money(cents + other.cents); }
    money operator-() const { return money(-cents); }
    money &operator+=(const money &other) { cents += other.cents; return *this; }
    void operator-=(const money &other) { cents -= other.cents; }
    explicit operator bool() const { return cents != 0; }
    explicit operator double() const { return cents / 100.0; }
    int operator()(int times) const { return cents * times; }
    money &operator++() { ++cents; return *this; }
    friend bool operator==(const money &a, const money &b) { return a.cents == b.cents; }
    friend int worth(const money &a) { return a.cents; }
};
inline bool operator<(const money &a, const money &b) { return a.cents < b.cents; }
inline money operator*(int times, const money &a) { return money(times * a.cents); }
inline void operator*=(money &a, int times) { a.cents *= times; }
inline bool operator/=(money &a, int parts) { a.cents /= parts; return true; }
inline std::ostream &operator<<(std::ostream &out, const money &a) { return out << a.cents; }
struct triple {
    int at[3] = {1, 2, 3};
    size_t size() const { return 3; }
    int &operator[](size_t i) { return at[i]; }
    const int &operator[](size_t i) const { return at[i]; }
};
enum class mode : unsigned { none = 0, read = 1, write = 2 };
inline mode operator|(mode a, mode b) { return mode(unsigned(a) | unsigned(b)); }
inline mode all() { return mode(7); }
inline unsigned bits(mode m) { return unsigned(m); }
// do: a = m.money(150); b = a; b += m.money(50); b -= m.money(100)
// true: a is b and a == m.money(100) and a != 100 and (a + -a).cents == 0 and 2 * a > a
// true: (bool(a), bool(m.money()), float(a), a(3), m.worth(a)) == (True, False, 1.0, 300, 100)
// do: b *= 6; b /= 3
// true: b is a and a.cents == 200
// raises TypeError: a + 1
// raises TypeError: hash(a)
// do: t = m.triple(); t[1] = 9
// true: list(t) == [1, 9, 3]
// raises IndexError: t[3] = 0
// do: import enum, pickle
// true: issubclass(m.mode, enum.IntFlag) and m.bits(m.mode.read | m.mode.write) == 3 and m.bits(m.all()) == 7
// true: str(m.mode.read) == f"{m.mode.read}" == "read" and pickle.loads(pickle.dumps(m.all())) == 7
// report: operator++
// true: str(a) == "200"
