//! A first look at every agent over the whole shot, which reads only roots.

use glam::{DQuat, DVec2, DVec3, Vec3};
use polloi_crowd::{Outfit, Take};
use polloi_job::{Job, Result};
use polloi_motion::State;

use crate::Export;

/// One who is in the stage.
pub struct Member {
    pub number: usize,
    pub outfit: Outfit,
    /// The fewest metres that the bound ever comes to at it, before its size.
    pub allowance: f32,
    pub size: f32,
    /// The box round its root.
    pub bounds: [Vec3; 2],
}

/// What a camera sees on one frame.
struct Frustum {
    position: DVec3,
    /// From the world's axes to the camera's.
    inverse: DQuat,
    /// The tangents of half of its width and height.
    slopes: DVec2,
}

/// Those of the selection who are not culled.
pub fn survey(export: &Export, job: &mut Job) -> Result<Vec<Member>> {
    let (timing, mut members) = (export.shot.timing, Vec::new());
    let culled_frames = timing.frames().filter(|_| export.options.cull.is_some());
    let frusta = Vec::from_iter(culled_frames.map(|frame| frusta(export, frame)));
    let study = |take: &Take| member(export, &frusta, take);
    let agents = &export.bake.selection.agents;
    export.each(agents, timing.frames(), "surveying", job, study, |member| {
        members.extend(member);
        Ok(())
    })?;
    Ok(members)
}

fn member(export: &Export, frusta: &[Vec<Frustum>], take: &Take) -> Option<Member> {
    let (size, hips) = (take.look.size, take.actor.character().skeleton.joints[0].offset);
    let margin = export.options.cull.unwrap_or(0.0) * export.shot.space.units.metres();
    let radius = f64::from((export.reaches[take.character].levers[0] + hips.length()) * size);
    let (mut bounds, mut is_seen) = ([Vec3::MAX, Vec3::MIN], frusta.is_empty());
    for (index, frame) in export.shot.timing.frames().enumerate() {
        let root = take.actor.root(frame.into());
        bounds = [bounds[0].min(root.position.as_vec3()), bounds[1].max(root.position.as_vec3())];
        if !is_seen && root.state != State::Absent {
            is_seen = frusta[index].iter().any(|own| own.meets(root.position, radius + margin));
        }
    }
    is_seen.then(|| Member {
        number: take.actor.number,
        outfit: take.outfit(),
        allowance: take.least_allowance() / size,
        size,
        bounds,
    })
}

fn frusta(export: &Export, frame: i32) -> Vec<Frustum> {
    let seconds = export.shot.timing.seconds(frame.into());
    let views = export.baker.cameras().iter().map(|own| own.camera.view(seconds));
    let frusta = views.map(|view| Frustum {
        position: view.position,
        inverse: view.rotation.inverse(),
        slopes: DVec2::from(view.resolution.map(f64::from)) / (2.0 * view.focal_pixels()),
    });
    frusta.collect()
}

impl Frustum {
    /// Whether a sphere may touch it.
    fn meets(&self, centre: DVec3, radius: f64) -> bool {
        let seen = self.inverse * (centre - self.position);
        let outside = |axis: usize| {
            let slope = self.slopes[axis];
            (seen[axis].abs() + slope * seen.z) / (1.0 + slope * slope).sqrt()
        };
        outside(0).max(outside(1)).max(seen.z) <= radius
    }
}
