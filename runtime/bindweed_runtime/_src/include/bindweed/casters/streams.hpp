// Streams over binary file objects, through the functions that `files.py` gives.
#pragma once

#include <istream>
#include <sstream>

#include "functions.hpp"
#include "lasting.hpp"

namespace bindweed {

// Writes go straight through, as the library may keep the stream and never flush it.
class FileBuffer : public std::streambuf {
public:
    FileBuffer(Value file, bool is_input, Call &call) {
        const Snapshot functions(python::call(helper("files", "functions_of"),
                                              {file, cast_text(is_input ? "read" : "write")}));
        if (is_input) read_ = Caster<decltype(read_)>::load(functions[0], call);
        else write_ = Caster<decltype(write_)>::load(functions[0], call);
        seek_ = Caster<decltype(seek_)>::load(functions[1], call);
    }

    // Leaves the file where the library has read to.
    int sync() override {
        if (seek_ && gptr() != egptr()) seekoff(0, std::ios::cur, std::ios::in);
        return 0;
    }

protected:
    using Bytes = std::vector<unsigned char>;

    int_type underflow() override {
        // What is read ahead from a file that cannot seek would be lost.
        ahead_ = read_(seek_ ? 8192 : 1);
        char *const first = reinterpret_cast<char *>(ahead_.data());
        setg(first, first, first + ahead_.size());
        return ahead_.empty() ? traits_type::eof() : ahead_[0];
    }
    std::streamsize xsputn(const char *data, std::streamsize size) override {
        return write_(Bytes(data, data + size)), size;
    }
    int_type overflow(int_type byte) override {
        if (byte != traits_type::eof()) write_(Bytes(1, byte));
        return traits_type::not_eof(byte);
    }
    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode) override {
        if (!seek_) return -1;
        if (from == std::ios::cur) offset -= egptr() - gptr();
        setg(nullptr, nullptr, nullptr);
        return seek_(offset, from == std::ios::beg ? 0 : from == std::ios::cur ? 1 : 2);
    }
    pos_type seekpos(pos_type position, std::ios::openmode mode) override {
        return seekoff(position, std::ios::beg, mode);
    }
    int_type pbackfail(int_type) override {
        const bool can_go_back = seek_ && seekoff(0, std::ios::cur, std::ios::in) > 0;
        return can_go_back ? (seekoff(-1, std::ios::cur, std::ios::in), underflow())
                           : traits_type::eof();
    }

private:
    std::function<Bytes(int)> read_;
    std::function<void(Bytes)> write_;
    std::function<long(long, int)> seek_;
    Bytes ahead_;
};

template <class Stream> struct StreamCaster {
    static constexpr bool is_input = std::is_same_v<Stream, std::istream>;

    struct OverFile : Stream {
        OverFile(Value file, Call &call) : Stream(nullptr), buffer(file, is_input, call) {
            Stream::rdbuf(&buffer);
        }
        FileBuffer buffer;
    };

    static std::string name() { return is_input ? "readable binary file" : "writable binary file"; }
    static int fit(Value value, bool) {
        return python::has_attribute(value, is_input ? "read" : "write") ? exact : no_fit;
    }
    static Stream &load(Value value, Call &call) {
        if (!fit(value, true)) python::mismatch(name(), value);
        auto &stream = hold_value(new OverFile(value, call), call);
        call.slot->destroy = end;
        return stream;
    }
    // The call holds the stream, so this is all that is left for its slot to do.
    static void end(void *stream) try {
        static_cast<OverFile *>(static_cast<Stream *>(stream))->buffer.sync();
    } catch (const python_failure &) {
    }
};

template <class Stream> struct StreamPointerCaster {
    static std::string name() { return Caster<Stream>::name() + " | None"; }
    static int fit(Value value, bool deep) {
        return python::is_none(value) ? exact : Caster<Stream>::fit(value, deep);
    }
    static Stream *load(Value value, Call &call) {
        if (python::is_none(value)) return nullptr;
        Stream &stream = Caster<Stream>::load(value, call);
        call.slot->destroy = [](void *in) { Caster<Stream>::end(*static_cast<Stream **>(in)); };
        return &stream;
    }
};

template <> struct Caster<std::istream> : StreamCaster<std::istream> {};
template <> struct Caster<std::ostream> : StreamCaster<std::ostream> {};
template <> struct Caster<std::istream *> : StreamPointerCaster<std::istream> {};
template <> struct Caster<std::ostream *> : StreamPointerCaster<std::ostream> {};

// What `print` writes to a stream.
template <class Print> std::string written(Print print) {
    std::ostringstream text;
    print(static_cast<std::ostream &>(text));
    return text.str();
}

}  // namespace bindweed
