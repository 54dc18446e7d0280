// A library whose functions do next to nothing, so that a call's own cost shows.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

inline int add(int left, int right) { return left + right; }

struct Point {
    Point(double x, double y) : x(x), y(y) {}
    double area() const { return x * y; }
    Point scaled(double factor) const { return {x * factor, y * factor}; }

    double x, y;
};

inline std::size_t width(int digits, int margin = 0) { return digits + margin; }
inline std::size_t width(const Point &point, int margin = 0) { return point.x + margin; }
inline std::size_t width(const std::string &text, int margin = 0) { return text.size() + margin; }

inline std::vector<int> doubled(std::vector<int> numbers) {
    for (int &each : numbers) each *= 2;
    return numbers;
}

inline float first(const float *values) { return values[0]; }

inline int apply(const std::function<int(int)> &function, int value) { return function(value); }
