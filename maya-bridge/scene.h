// Reading the open scene.
#pragma once

#include "polloi/ffi.h"

namespace polloi {

// Brings `loaded->project` up to date. It runs MEL.
void readProject();

class MayaScene final : public Scene {
public:
    Setup setup() const override;
    Names nodes(rust::Str kind, bool locators) const override;
    Names named(rust::Str leaf) const override;
    bool exists(rust::Str node) const override;
    rust::String kind(rust::Str node) const override;
    Names children(rust::Str node) const override;
    Names selection() const override;
    rust::Vec<Connection> sources(const Plug& plug) const override;
    rust::Vec<double> numbers(rust::Slice<const Plug> plugs, bool time,
                              Doubles frames) const override;
    rust::String text(const Plug& plug) const override;
    rust::Vec<double> matrices(const Plug& plug, Doubles frames) const override;
    Mesh mesh(const Plug& plug, Doubles frames) const override;
    Curve curve(const Plug& plug, Doubles frames) const override;
    rust::Vec<double> vectors(const Plug& plug) const override;
    Surface surface(rust::Str shape) const override;
    rust::Vec<Weight> weights(rust::Str cluster) const override;
};

}  // namespace polloi
