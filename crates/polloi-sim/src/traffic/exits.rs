//! Holds back those who reach an exit faster than its rate.

use super::Traffic;

impl Traffic<'_> {
    /// Of the agents who are at these exits in a step, keeps those who may leave. An exit with a
    /// rate takes them in the order in which they first reached it.
    pub fn let_out(&mut self, now: i64, reached: &mut Vec<(usize, u32)>) {
        let (exits, step) = (&self.shot.traffic.exits, self.shot.timing.step);
        let mut queues = Vec::new();
        reached.retain(|&(agent, spot)| {
            let Ok(exit) = exits.binary_search_by_key(&(spot as usize), |own| own.spot) else {
                return true;
            };
            let passage = &mut self.passages[agent];
            if passage.exit != spot {
                (passage.exit, passage.since) = (spot, now as i32);
            }
            queues.push((exit, passage.since, agent));
            false
        });
        queues.sort_unstable();
        let mut rest = &queues[..];
        for (index, (exit, allowance)) in exits.iter().zip(&mut self.allowances).enumerate() {
            let queue;
            (queue, rest) = rest.split_at(rest.partition_point(|own| own.0 == index));
            let rate = exit.rate.at(now as f64 * step);
            *allowance = if rate > 0.0 { *allowance + rate * step } else { 0.0 };
            let count = queue.len().min((*allowance + 1e-9) as usize);
            reached.extend(queue[..count].iter().map(|own| (own.2, exit.spot as u32)));
            // An idle exit lets the next one straight out, and saves up no more than that.
            *allowance = (*allowance - count as f64).min(1.0);
        }
        reached.sort_unstable();
    }
}
