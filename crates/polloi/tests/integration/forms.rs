//! The settings of dynamics, and capsules and hulls wherever shapes are used.

use glam::{DVec2, Vec3, Vec3Swizzles, vec3};

use crate::scene_brains::{assert_same, both};
use crate::stage::{Stage, WALKER, table};

/// A ramp 8 m along X and 2 m high, whose foot is 2 m wide. It is off its mesh's origin, and has a
/// point that no face uses.
const WEDGE: &str = "v -2 0 -1\nv 6 0 -1\nv 6 0 1\nv -2 0 1\nv -2 2 0\nv 6 2 0\nv 90 0 0\n\
                     f 1 2 3 4\nf 1 5 6 2\nf 4 3 6 5\nf 1 4 5\nf 2 6 3\n";

fn stage() -> (Stage, String) {
    let stage = Stage::new();
    stage.write("wedge.obj", WEDGE);
    let walker = table(&stage, "x,y,z,goal_x,goal_y,goal_z\n1,0,-5,1,0,5\n");
    (stage, format!("fps = 10\nframes = [1, 151]\n{WALKER}{walker}"))
}

#[test]
fn a_walker_goes_round_a_capsule_or_a_hull_and_through_one_that_is_scaled_to_nothing() {
    let capsule = "capsule = [1, 8]\nat = [2, 1, 0]\nrotate = [0, 0, 90]";
    let hull = "hull = 'wedge.obj'\nat = [0, 0, 0]";
    let mirrored = "hull = 'wedge.obj'\nat = [4, 0, 0]\nscale = [-1, 1, 1]";
    for (form, is_there) in [(capsule, true), (hull, true), (mirrored, true), (hull, false)] {
        let (stage, shot) = stage();
        let scale = if is_there { "" } else { "scale = [0, 0, 0]" };
        let frames = stage.frames(&format!("{shot}[[shape]]\n{form}\n{scale}"));
        let places = Vec::from_iter(frames.values().map(|rows| rows[&0].at.xz()));
        let from_axis = |at: &DVec2| at.distance(DVec2::new(at.x.clamp(-1.0, 5.0), 0.0));
        let nearest = places.iter().map(from_axis).fold(f64::MAX, f64::min);
        assert!(if is_there { nearest > 1.15 } else { nearest < 0.1 }, "{nearest}: {form}");
        assert!(places[150].distance(DVec2::new(1.0, 5.0)) < 0.3, "{form}");
        stage.run("preview crowd.polloi -o frame.png --frame 1 --size 64x36");
    }
}

#[test]
fn a_free_shape_is_released_with_the_motion_of_its_keys() {
    let (stage, shot) = stage();
    let keys = "keys = [{ frame = 1, at = [0, 1, 0], rotate = [0, 0, 0] }, \
                { frame = 21, at = [6, 1, 0], rotate = [0, 180, 0] }]";
    for (own, release, velocity) in [
        ("", 0.0, Vec3::X * 3.0),
        ("release = 21", 2.0, Vec3::X * 3.0),
        ("release = -9\nvelocity = [0, 2, 0]", 0.0, Vec3::Y * 2.0),
    ] {
        let shot =
            stage.resolve(&format!("{shot}[[shape]]\nsphere = 1\nfree = true\n{own}\n{keys}"));
        let free = shot.dynamics.free[0];
        assert!(free.release == release && free.velocity.abs_diff_eq(velocity, 1e-4), "{free:?}");
        assert!(free.spin.abs_diff_eq(Vec3::Y * 90_f32.to_radians(), 1e-4), "{free:?}");
    }
}

#[test]
fn a_force_gives_the_same_impulse_at_any_step_and_fades_to_its_radius() {
    let (stage, shot) = stage();
    let shot = stage.resolve(&format!(
        "{shot}[[force]]\nstart = 4.3\nduration = 0.05\nstrength = 20\nradius = 8\n\
         [[force]]\nkind = 'wind'\nrotate = [0, 90, 0]\nkeys = [{{ frame = 3, strength = 0 }}, \
         {{ frame = 3.5, strength = 4 }}, {{ frame = 4, strength = 0 }}]"
    ));
    let point = vec3(0.0, 0.0, 2.0) - shot.origin.as_vec3();
    for (force, expected) in shot.dynamics.forces.iter().zip([Vec3::Z * 0.75, Vec3::X * 0.2]) {
        for step in [0.2, 1.0 / 60.0] {
            let times = (0..60).map(|index| f64::from(index) * step);
            let pushes = times.filter_map(|time| force.push(time, time + step));
            let impulse: Vec3 = pushes.map(|push| push.at(point) * step as f32).sum();
            assert!(impulse.abs_diff_eq(expected * 9.81, 1e-3), "{impulse}");
        }
    }
}

#[test]
fn what_is_wrong_with_a_setting_of_dynamics_is_named() {
    let (stage, shot) = stage();
    stage.write("sheet.obj", "v 0 0 0\nv 1 1 0\nv 1 1 1\nv 0 0 1\nf 1 2 3 4\n");
    for (own, words) in [
        ("hull = 'sheet.obj'", ["is flat", "thin `box`"]),
        ("hull = 'lost.obj'", ["lost.obj", "shot.toml:"]),
        ("capsule = [2, 0.5]", ["shorter than it is wide", "its radius"]),
        ("sphere = 1\ncapsule = [1, 3]", ["exactly one", "`hull`"]),
        ("sphere = 1\nmass = 3", ["`mass`", "free = true"]),
        ("sphere = 1\nfree = true\nscale = [1, 0, 1]", ["scaled to nothing", "`release`"]),
        ("sphere = 1\n[[force]]\nduration = 2", ["`duration`", "`start`"]),
        (
            "sphere = 1\n[[override]]\nagent = 0\nrules = 'rule r when my shun is hit by anything then stop'",
            ["no bone named `shun`", "`shin`"],
        ),
    ] {
        stage.refuses(&format!("{shot}[[shape]]\nat = [0, 0, 0]\n{own}"), &words);
    }
    stage.write("shot.toml", format!("{shot}[[force]]"));
    assert!(stage.remarks("lint shot.toml", 0).contains("nothing for forces to push"));
}

#[test]
fn dynamics_come_back_from_a_scene() {
    let shot = r#"
        frames = [1, 25]
        agent_type = [
            { name = "a", ragdoll = true, muscles = 0.25, lie_time = [2, 3] },
            { name = "b", ragdoll_when_beaten = true },
        ]
        placement = [{ type = "a", count = 1, formation = "grid", at = [0, 0, 0] }]
        shape = [
            { capsule = [1, 5], at = [9, 2, 3], rotate = [10, 20, 30] },
            { hull = "wedge.obj", at = [1, 2, 9], rotate = [0, 30, 0], scale = [1, 2, -3] },
            { sphere = 1, at = [0, 9, 0], free = true, mass = 3, bounce = 1, friction = 0 },
            { box = [1, 2, 3], at = [0, 9, 9], free = true, release = 7, velocity = [1, 2, 3] },
        ]
        force = [
            { name = "big bang", at = [1, 2, 3], start = 5, duration = 0.5, radius = 9, falloff = 0.5 },
            { kind = "wind", rotate = [10, 20, 30], keys = [{ frame = 1, strength = 0 }, { frame = 13, strength = -3 }] },
        ]"#;
    for opening in ["", "units = \"dm\"\nup = \"z\""] {
        let (stage, _) = stage();
        stage.write("shot.toml", format!("{opening}{shot}"));
        let [file, scene] = both(&stage);
        assert_eq!((file.dynamics.free.len(), &file.dynamics), (2, &scene.dynamics));
        assert_same([file, scene]);
    }
}
