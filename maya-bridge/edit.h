// Changing the open scene.
#pragma once

#include "history.h"
#include "polloi/ffi.h"

namespace polloi {

// Keys, weights and geometry go straight into new nodes, which keep them through undo and redo.
class MayaEdit final : public Edit {
public:
    explicit MayaEdit(History& record) : history(record) {}

    rust::String create(rust::Str kind, rust::Str name, bool dag, rust::Str parent) override;
    void remove(rust::Str node) override;
    void setNumbers(const Plug& plug, Number type, Doubles numbers) override;
    void setText(const Plug& plug, rust::Str text) override;
    void setMatrix(const Plug& plug, Doubles matrix) override;
    void setComponents(const Plug& plug, bool faces, std::int32_t start, std::int32_t end) override;
    void connect(const Plug& from, const Plug& to, bool append) override;
    void disconnect(const Plug& plug) override;
    void keys(rust::Str curve, Doubles frames, Doubles values, bool stepped) override;
    rust::String mesh(rust::Str name, rust::Str parent, Floats points, Indices corners,
                      const Uvs& uvs, bool smooth) override;
    rust::String curve(rust::Str name, rust::Str parent, const Curve& curve,
                       bool periodic) override;
    void weights(rust::Str cluster, Indices counts, Indices influences, Doubles weights) override;
    void select(rust::Slice<const rust::String> nodes) override;
    void reference(rust::Str file, rust::Str space) override;
    void unreference(rust::Str space) override;
    rust::String python(rust::Str expression) override;

private:
    rust::String rename(const MObject& node, rust::Str name, rust::Str parent);
    void spareTransforms(const MObject& node);

    History& history;
};

}  // namespace polloi
