//! The edits of a layer that treat agents as a group.

use glam::DVec3;

use super::AgentName;
use super::Unit::{Angle, Length};
use super::declaration::section;
use super::layer::edit;

edit! {
    /// Bends a group's motion to meet pins. It keeps its formation and its timing, and keeps clear of
    /// others and of walls.
    DragSettings "[[drag]]" {
        /// Where single agents are to be on single frames.
        pins: Vec<PinSettings>, "pns";
        /// Single frames that stay as they were.
        hold: Vec<i32>, "hld".range(-1e9, 1e9);
    }
}

section! {
    /// Where one of a dragged group is to be.
    PinSettings "[[drag.pins]]" {
        /// Its number or its identity.
        agent: AgentName, "agt";
        /// The frame.
        frame: i32, "frm".range(-1e9, 1e9);
        /// The point. One who walks stands on the ground above or below it.
        at: DVec3, "pos".unit(Length);
    }
}

edit! {
    /// Carries a group on with another's motion, and makes the shot longer if that needs it.
    StitchSettings "[[stitch]]" {
        /// The last frame of the group's own motion. With none, where that ends.
        frame: Option<i32>, "frm".range(-1e9, 1e9);
        /// The cache that has the other motion. With none, this crowd.
        cache: Option<String>, "cch";
        /// The agents whose motion it is. With none, all of `cache`, or else the group itself.
        to: Vec<AgentName>, "to";
        /// The first and last frames of the other motion. With none, all of it.
        frames: Option<[i32; 2]>, "frs".range(-1e9, 1e9);
        /// The frames over which the group takes up the other's pace and places, at the least.
        blend: f64 = 48.0, "bld".range(1.0, 1e6);
    }
}

edit! {
    /// Adds agents of another cache, who give way to all who are there already. The settings that
    /// choose agents choose among that cache's.
    MergeSettings "[[merge]]" {
        /// The other cache.
        cache: String, "cch";
        /// What later edits call them. Those of `north` are the placement `NAME.north`. With none,
        /// the cache's file name without its suffix.
        name: Option<String>, "nam";
        /// How far they are moved from where they were simulated.
        by: DVec3 = DVec3::ZERO, "by".unit(Length);
        /// How far they are turned to the left, about the middle of where they start.
        degrees: f64 = 0.0, "deg".unit(Angle).range(-3600.0, 3600.0);
        /// Frames by which their first frame comes after this shot's, or if it is negative before.
        delay: f64 = 0.0, "dly".range(-1e6, 1e6);
    }
}
