//! The settings of what a character carries.

use super::declaration::section;

section! {
    /// A mesh on a joint, or with no `file` one of the rig's rigid pieces, which rules can drop.
    PropSettings "[[prop]]" {
        /// What rules and choices call it. With no `file`, the name of the rig's piece.
        name: String, "nam";
        /// An FBX, glTF or OBJ file. It may have joints of its own.
        file: Option<String>, "fil";
        /// The joint that carries it.
        joint: Option<String>, "jnt";
        /// Metres to the left, up and ahead, from that joint at rest to the file's origin.
        at: Option<[f64; 3]>, "pos".range(-100.0, 100.0);
        /// Degrees about X, then Y, then Z, with the character at rest.
        rotate: Option<[f64; 3]>, "rot".range(-360.0, 360.0);
        /// Multiplies its size.
        scale: f64 = 1.0, "scl".range(1e-4, 1e4);
        /// Whether rules can drop it.
        drops: bool = true, "drp";
    }
}

section! {
    /// Joints that follow through, such as those of a flag, a cape or a tail.
    ChainSettings "[[chain]]" {
        /// Each is the child of the one before. With only one, the chain runs on to its tip.
        joints: Vec<String>, "jts";
        /// From 0, which is limp, to 1, which does not bend.
        stiffness: f64 = 0.3, "stf".range(0.0, 1.0);
        /// How hard gravity pulls it. A light one streams out at a lower speed.
        weight: f64 = 1.0, "wgt".range(0.0, 100.0);
        /// How much it ripples.
        flutter: f64 = 0.5, "flt".range(0.0, 10.0);
    }
}
