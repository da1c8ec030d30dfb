//! Agents who are smaller and larger than their character.

use glam::{Vec2, Vec3Swizzles};

use super::stage::{Cue, STAND, Stage};
use super::{Frame, jolts, least, most, slide, sole};
use crate::{Library, Placed, State, mannequin};

/// A film as it would be were the agent of size 1.
fn shrunk(film: Vec<Frame>, size: f32) -> Vec<Frame> {
    let shrink = |joint: &Placed| Placed { position: joint.position / size, ..*joint };
    let frame = |frame: Frame| Frame { joints: frame.joints.iter().map(shrink).collect(), ..frame };
    film.into_iter().map(frame).collect()
}

#[test]
fn at_any_size_feet_stay_planted_on_a_slope_and_the_stride_is_to_match() {
    let (library, slope) = (Library::new(mannequin::character()), |at: Vec2| 0.25 * at.y);
    let strides = [0.6, 1.0, 1.4].map(|size| {
        let mut stage = Stage::new(&library, 126, Vec2::ZERO, slope).sized(size);
        let speeds = (0..90).map(|step| (0.15 * step.min(80 - step) as f32).clamp(0.0, 1.3));
        speeds.for_each(|speed| _ = stage.play(0.1, Cue { velocity: Vec2::Y * speed, ..STAND }));
        let film = stage.film();
        assert!(most(jolts(&film).map(|jolt| jolt.1)) < 140.0, "{size}");
        assert!(film.iter().all(|frame| frame.state != State::Run));
        let film = shrunk(film, size);
        assert!(slide(&film) < 0.003, "{size} slides by {}", slide(&film));
        for (frame, side) in film.iter().flat_map(|frame| [(frame, 0), (frame, 1)]) {
            let height = least(sole(frame, side).map(|point| point.y - slope(point.xz())));
            assert!(
                height > -0.002 && (height < 0.025 || !frame.planted[side]),
                "{size}: {height}"
            );
        }
        1.0 / (stage.track[65].0.phase - stage.track[20].0.phase) as f32
    });
    assert!(strides[0] < 0.8 * strides[1] && strides[2] > 1.15 * strides[1], "{strides:?}");
}

#[test]
fn a_fall_travels_as_far_as_the_body_is_large() {
    let library = Library::new(mannequin::character());
    let fall = library.character().actions.iter().position(|clip| clip.action == "fall").unwrap();
    let hips = [0.6, 1.0, 1.4].map(|size| {
        let mut stage = Stage::standing(&library).sized(size);
        let film = shrunk(stage.play(0.5, STAND).start(fall).play(2.5, STAND).film(), size);
        assert!(slide(&film) < 0.012, "{size} slides by {}", slide(&film));
        film[film.len() - 1].joints[0].position
    });
    assert!(hips[1].xz().length() > 0.3 && hips.iter().all(|own| own.distance(hips[1]) < 0.01));
}
