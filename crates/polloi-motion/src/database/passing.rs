//! When an agent passes the important frames of what it plays.

use super::Entry;
use crate::{Cover, Play, Track, Walk};

impl Entry {
    /// How far from one part of the clip to another each important frame between them is. In a
    /// loop, `to` counts on past 1.
    fn passed(&self, [from, to]: [f32; 2], loops: bool) -> impl Iterator<Item = f32> {
        self.important.iter().filter_map(move |mark| {
            let ahead = if loops { (mark.part - from).rem_euclid(1.0) } else { mark.part - from };
            (0.0..to - from).contains(&ahead).then(|| ahead / (to - from))
        })
    }
}

impl<T: Track + ?Sized> Walk<'_, T> {
    /// The times from `from` to `to`, in seconds after the first sample, at which the agent passes
    /// an important frame of the action that it plays, or else of the gait's clip that shows most.
    /// They are in order, and read no samples that poses at those two times would not.
    pub fn important_times(&self, from: f64, to: f64) -> Vec<f64> {
        let character = self.library.character();
        let mut times = Vec::new();
        for index in (from / self.step + 1e-6) as usize..=(to / self.step + 1e-6) as usize {
            let ends = [0.0, 0.999].map(|part| (index as f64 + part) * self.step);
            let moments = ends.map(|time| self.moment(time));
            let mut note = |part: f32| times.push(ends[0] + f64::from(part) * self.step);

            // One that starts in this step is not yet playing as it begins.
            let [before, playing] = moments.each_ref().map(|moment| moment.root().action);
            let action = playing.and_then(|at| Some((at, character.actions.get(at.clip)?)));
            if let Some((at, clip)) = action {
                let before = before.filter(|own| own.clip == at.clip && own.time <= at.time);
                let began = (at.time - self.step as f32).max(0.0);
                let seconds = [before.map_or(began, |own| own.time), at.time];
                let parts = seconds.map(|time| time / clip.duration);
                clip.entry.passed(parts, clip.play == Play::Loop).for_each(&mut note);
            }
            if action.is_none_or(|(_, clip)| clip.cover != Cover::Whole) {
                let [(first, weight), (last, _)] =
                    [0, 1].map(|end| self.gait_clips(&moments[end], ends[end]));
                let (clip, start) = first[usize::from(weight > 0.5)];
                let end = last.iter().find(|own| own.0 == clip).map_or(start, |own| own.1);
                // Rounding can take a phase that stands still a little way back.
                let gone = (end - start + 0.01).rem_euclid(1.0) - 0.01;
                character.clips[clip]
                    .entry
                    .passed([start, start + gone / 0.999], true)
                    .for_each(note);
            }
        }
        times.retain(|time| (from..=to).contains(time));
        times.sort_by(f64::total_cmp);
        times
    }
}
