// What Rust asks of Maya. src/ffi.rs describes each method, and maya-bridge/ implements them.
#pragma once

#include <cstdint>
#include <exception>

#include "rust/cxx.h"

namespace rust::behavior {

// By default cxx catches only std::exception, and anything else ends the process.
template <typename Try, typename Fail>
static void trycatch(Try&& attempt, Fail&& fail) noexcept try {
    attempt();
} catch (const std::exception& error) {
    fail(error.what());
} catch (...) {
    fail("an unknown C++ exception");
}

}  // namespace rust::behavior

namespace polloi {

struct Buffers;
struct Connection;
struct Curve;
struct Mesh;
struct Plug;
struct Setup;
struct Surface;
struct Uvs;
struct Weight;
enum class Number : std::uint8_t;
enum class Style : std::uint8_t;

using Doubles = rust::Slice<const double>;
using Floats = rust::Slice<const float>;
using Indices = rust::Slice<const std::uint32_t>;
using Names = rust::Vec<rust::String>;

class Scene {
public:
    virtual ~Scene() = default;
    virtual Setup setup() const = 0;
    virtual Names nodes(rust::Str kind, bool locators) const = 0;
    virtual Names named(rust::Str leaf) const = 0;
    virtual bool exists(rust::Str node) const = 0;
    virtual rust::String kind(rust::Str node) const = 0;
    virtual Names children(rust::Str node) const = 0;
    virtual Names selection() const = 0;
    virtual rust::Vec<Connection> sources(const Plug& plug) const = 0;
    virtual rust::Vec<double> numbers(rust::Slice<const Plug> plugs, bool time,
                                      Doubles frames) const = 0;
    virtual rust::String text(const Plug& plug) const = 0;
    virtual rust::Vec<double> matrices(const Plug& plug, Doubles frames) const = 0;
    virtual Mesh mesh(const Plug& plug, Doubles frames) const = 0;
    virtual Curve curve(const Plug& plug, Doubles frames) const = 0;
    virtual rust::Vec<double> vectors(const Plug& plug) const = 0;
    virtual Surface surface(rust::Str shape) const = 0;
    virtual rust::Vec<Weight> weights(rust::Str cluster) const = 0;
};

class Edit {
public:
    virtual ~Edit() = default;
    virtual rust::String create(rust::Str kind, rust::Str name, bool dag, rust::Str parent) = 0;
    virtual void remove(rust::Str node) = 0;
    virtual void setNumbers(const Plug& plug, Number type, Doubles numbers) = 0;
    virtual void setText(const Plug& plug, rust::Str text) = 0;
    virtual void setMatrix(const Plug& plug, Doubles matrix) = 0;
    virtual void setComponents(const Plug& plug, bool faces, std::int32_t start,
                               std::int32_t end) = 0;
    virtual void connect(const Plug& from, const Plug& to, bool append) = 0;
    virtual void disconnect(const Plug& plug) = 0;
    virtual void keys(rust::Str curve, Doubles frames, Doubles values, bool stepped) = 0;
    virtual rust::String mesh(rust::Str name, rust::Str parent, Floats points, Indices corners,
                              const Uvs& uvs, bool smooth) = 0;
    virtual rust::String curve(rust::Str name, rust::Str parent, const Curve& curve,
                               bool periodic) = 0;
    virtual void weights(rust::Str cluster, Indices counts, Indices influences,
                         Doubles weights) = 0;
    virtual void select(rust::Slice<const rust::String> nodes) = 0;
    virtual void reference(rust::Str file, rust::Str space) = 0;
    virtual void unreference(rust::Str space) = 0;
    virtual rust::String python(rust::Str expression) = 0;
};

class Console {
public:
    virtual ~Console() = default;
    virtual bool progress(std::int32_t percent) = 0;
    virtual void warning(rust::Str text) = 0;
    virtual void note(rust::Str text) = 0;
};

class Canvas {
public:
    virtual ~Canvas() = default;
    virtual void add(std::uint32_t key, Style style) = 0;
    virtual void remove(std::uint32_t key) = 0;
    virtual void tint(std::uint32_t key, Floats color) = 0;
    virtual void upload(std::uint32_t key, const Buffers& buffers) = 0;
    virtual void place(std::uint32_t key, Doubles matrices, Floats colors) = 0;
};

}  // namespace polloi
