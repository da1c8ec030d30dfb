//! A smooth curve through points, as short straight pieces.

use glam::{DVec3, Vec3};

/// Points closer than this, in metres, are the same point.
const SAME: f64 = 1e-3;
/// The most that a piece strays from the curve, in metres.
const STRAY: f64 = 0.01;
/// About the most that the curve turns along a piece, in radians.
const TURN: f64 = 0.1;
/// The longest piece, in metres, so that a curve can be laid over hills.
const LONGEST: f64 = 2.0;
/// Pieces are made longer than that to keep to about this many.
const MOST_PIECES: f64 = 20_000.0;

/// Points along the centripetal Catmull-Rom spline through `points`, which has no loop or cusp
/// between two of them (Yuksel, Schaefer and Keyser, 2011). One that ends where it starts is closed,
/// and is smooth there too.
pub fn smooth(points: &[DVec3]) -> Vec<Vec3> {
    let mut points = points.to_vec();
    points.dedup_by(|a, b| a.distance(*b) < SAME);
    let spans = points.len().saturating_sub(1);
    let closed = spans > 2 && points[0].distance(points[spans]) < SAME;
    if closed {
        points[spans] = points[0];
    }
    let chords: Vec<DVec3> = points.windows(2).map(|ends| ends[1] - ends[0]).collect();
    let length: f64 = chords.iter().map(|chord| chord.length()).sum();
    let longest = LONGEST.max(length / MOST_PIECES);
    let mut sampled: Vec<Vec3> = points.first().map(|at| at.as_vec3()).into_iter().collect();
    for (span, &chord) in chords.iter().enumerate() {
        let before = (closed || span > 0).then(|| chords[(span + spans - 1) % spans]);
        let after = (closed || span + 1 < spans).then(|| chords[(span + 1) % spans]);
        // An open end is left with no curvature.
        let free = |other: DVec3| 1.5 * chord - 0.5 * other;
        let (start, end) = match [before, after].map(|other| other.map(|own| tangent(chord, own))) {
            [Some(start), Some(end)] => (start, end),
            [Some(start), None] => (start, free(start)),
            [None, Some(end)] => (free(end), end),
            [None, None] => (chord, chord),
        };
        let (square, cube) = (3.0 * chord - 2.0 * start - end, start + end - 2.0 * chord);
        let bend = (2.0 * square).length().max((2.0 * square + 6.0 * cube).length());
        let pieces = (bend / (8.0 * STRAY)).sqrt().max(bend / (TURN * chord.length())).min(64.0);
        let pieces = pieces.max(chord.length() / longest).max(1.0).ceil();
        let inner = (1..pieces as usize).map(|piece| piece as f64 / pieces);
        let inner = inner.map(|part| points[span] + part * (start + part * (square + part * cube)));
        sampled.extend(inner.chain([points[span + 1]]).map(|point| point.as_vec3()));
    }
    sampled
}

/// The derivative over the span of `chord`, at the end that it shares with the span of `other`.
fn tangent(chord: DVec3, other: DVec3) -> DVec3 {
    let (own, others) = (chord.length().sqrt(), other.length().sqrt());
    (chord * (others / own) + other * (own / others)) * (own / (own + others))
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec3};

    use super::*;

    #[test]
    fn points_round_a_circle_give_the_circle() {
        let round = (0..=12).map(|hour| DVec2::from_angle(f64::from(hour * 30).to_radians()));
        let points: Vec<_> = round.map(|at| dvec3(at.x, 0.0, at.y) * 10.0).collect();
        let sampled = smooth(&points);
        assert_eq!(sampled.first(), sampled.last());
        assert!(sampled.iter().all(|at| (at.length() - 10.0).abs() < 0.03));
        assert!(points[..12].iter().all(|point| sampled.contains(&point.as_vec3())));
        let turn = |at: &[Vec3]| (at[1] - at[0]).angle_between(at[2] - at[1]);
        assert!(sampled.windows(3).map(turn).all(|turn| turn < 0.11));
    }

    #[test]
    fn uneven_points_on_a_line_never_double_back() {
        let sampled = smooth(&[0.0, 0.0, 0.1, 90.0, 90.5, 200.0].map(|x| dvec3(x, 0.0, 0.0)));
        assert!(sampled.windows(2).all(|ends| ends[1].x > ends[0].x && ends[1].z == 0.0));
        assert_eq!(smooth(&[DVec3::ONE; 3]), [Vec3::ONE]);
    }
}
