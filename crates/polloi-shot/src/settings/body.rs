//! The settings of a character's rag-doll.

use super::declaration::section;

section! {
    /// Changes to the rag-doll that is fitted to a character. `polloi info` lists its parts.
    BodySettings "[body]" {
        /// Kilograms in all, at size 1. Parts with no `mass` of their own share what is left.
        mass: Option<f64>, "mas".range(0.001, 1e6);
        /// Parts that are made one with their parents. In a name, `*` stands for anything.
        omit: Vec<String>, "omt";
        /// Changes to some of its parts.
        part: Vec<PartSettings>, "prt";
    }
}

section! {
    /// Changes to parts of a rag-doll.
    PartSettings "[[body.part]]" {
        /// Which parts, such as `head` or `*_shin`.
        name: String, "nam";
        /// Kilograms in each.
        mass: Option<f64>, "mas".range(0.0001, 1e6);
        /// Makes it a capsule with this radius, in metres.
        radius: Option<f64>, "rad".range(0.001, 100.0);
        /// The least and greatest degrees that it turns about its joint's main axis: from straight in
        /// a knee or an elbow, and from the middle of the usual range in any other.
        bend: Option<[f64; 2]>, "bnd".range(-160.0, 160.0);
        /// The same about the axis across that.
        sway: Option<[f64; 2]>, "swy".range(-160.0, 160.0);
        /// The same about its bone.
        twist: Option<[f64; 2]>, "twt".range(-160.0, 160.0);
    }
}
