//! Where a shot's shapes are: as they are keyed, or as physics moved them.

use polloi_job::Result;
use polloi_motion::Tumble;
use polloi_shot::ShapePose;

use crate::Crowd;

impl Crowd {
    /// Each of the shot's shapes on a frame or sub-frame. One outside the shot gives its nearer end.
    pub fn shape_poses(&self, frame: f64) -> Result<Vec<ShapePose>> {
        let (count, timing) = (self.shot().shapes.len(), self.shot().timing);
        let frame = frame.clamp(timing.first.into(), timing.last.into());
        let next = timing.step_at(frame) + 1;
        let free = self.cache().free(next..next + 1)?.pop().unwrap_or_default();
        Ok((0..count).map(|shape| self.shape_pose(shape, frame, &free)).collect())
    }

    /// `free` are the records of the step after the frame.
    fn shape_pose(&self, shape: usize, frame: f64, free: &[Tumble]) -> ShapePose {
        let timing = self.shot().timing;
        let keyed = self.shot().shapes[shape].pose(timing.seconds(frame));
        let part = timing.seconds(frame) / timing.step - timing.step_at(frame) as f64;
        let body = Tumble::owned_by(free, shape).first().and_then(|own| own.at(part as f32));
        body.map_or(keyed, |body| ShapePose {
            position: body.position(),
            rotation: body.rotation(0).as_dquat().normalize(),
            ..keyed
        })
    }
}
