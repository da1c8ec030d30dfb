//! Every kernel again, one walker at a time and as plainly as it can be written, for the tests.

use glam::Vec2;

use crate::neighbours::{NEAREST, ranked};
use crate::pedestrian::constants::*;
use crate::{Steered, Walker, Wall};

/// The nearest within reach, by looking at everybody. `walkers` are in slot order.
pub fn neighbours(walkers: &[Walker], own: usize, reach: f32) -> Vec<usize> {
    let rank =
        |other: usize| ranked(walkers[other].position.distance_squared(walkers[own].position));
    let within = |&other: &usize| other != own && rank(other) < ranked(reach * reach);
    let mut found: Vec<usize> = (0..walkers.len()).filter(within).collect();
    found.sort_by_key(|&other| rank(other));
    found.truncate(NEAREST);
    found
}

/// Those who go against, across and along a direction, summed over some points.
pub fn counterflow(walkers: &[Walker], points: &[Vec2], direction: Vec2) -> [f32; 3] {
    let tent = |a: Vec2, b: Vec2| (1.0 - (a - b).abs() / 2.0).max(Vec2::ZERO).element_product();
    let (mut density, mut flow) = (0.0, Vec2::ZERO);
    for &at in points {
        for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            let node = ((at / 2.0).floor() + corner) * 2.0;
            for walker in walkers.iter().filter(|walker| walker.speed > 0.0) {
                let weight = tent(node, at) * tent(node, walker.position) / 4.0;
                (density, flow) = (density + weight, flow + walker.direction * weight);
            }
        }
    }
    let (across, along) = (direction.perp_dot(flow), direction.dot(flow));
    [(density - along - CROSSING * across.abs()).max(0.0) / 2.0, across, along]
}

fn lead(own: &Walker, other: &Walker) -> f32 {
    (other.position - own.position).normalize().dot(own.direction + other.direction)
}

fn are_fellows(own: &Walker, other: &Walker) -> bool {
    own.direction.dot(other.direction) >= FELLOW
}

fn yielding(own: &Walker, other: &Walker) -> f32 {
    let merging = if are_fellows(own, other) { YIELDING } else { 0.0 };
    ((merging + DECIDING * own.impatience) * lead(own, other)).clamp(-MOST_YIELDED, MOST_YIELDED)
}

pub fn propose(walkers: &[Walker], slot: usize, walls: &[Wall], step: f32) -> Steered {
    let own = &walkers[slot];
    let others: Vec<&Walker> =
        neighbours(walkers, slot, 3.0).iter().map(|&n| &walkers[n]).collect();
    let (mut wish, mut will, mut impatience) = (own.drift, 0.3, 0.0);
    if own.speed > 0.0 {
        let held_up = (1.0 - own.velocity.dot(own.direction) / 0.12).clamp(0.0, 1.0);
        impatience = own.impatience + (held_up - own.impatience) * step / 5.0;
        (wish, will) = (wished(walkers, own, &others, walls, impatience), 1.0);
    }

    let wall = |wall: &Wall| {
        let gap = wall.distance - own.radius - if own.speed > 0.0 { WALL_COMFORT } else { 0.0 };
        let grazing = gap * (1.0 + GRAZING * own.direction.perp_dot(wall.towards).abs());
        let wanted = own.speed * own.direction.dot(wall.towards);
        (wall.towards, gap.max(grazing.min(wanted)), SPACING_WEIGHT)
    };
    let mut planes: Vec<_> = walls.iter().map(wall).collect();
    for other in others {
        let (offset, closing) = (other.position - own.position, own.velocity - other.velocity);
        let (distance, towards) = (offset.length(), offset.normalize());
        let are_strangers = own.speed > 0.0 && other.speed > 0.0 && !are_fellows(own, other);
        let (share, berth, comfort) = match (own.speed > 0.0, other.speed > 0.0) {
            _ if are_strangers => (0.5 + yielding(own, other), STRANGER_BERTH, COMFORT),
            (true, true) => (0.5 + yielding(own, other), BERTH, COMFORT),
            (true, false) => (0.2, BYSTANDER, BYSTANDER),
            (false, true) => (0.8, BYSTANDER, BYSTANDER),
            (false, false) => (0.5, 0.0, 0.0),
        };
        let bodies = own.radius + other.radius;
        let (outwards, escape) = orca(offset, closing, (bodies + berth).min(0.999 * distance));
        let weight =
            COLLISION_WEIGHT * if are_strangers { STRANGER_HEED * STRANGER_HEED } else { 1.0 };
        planes.push((-outwards, -outwards.dot(own.velocity + escape * share), weight));
        let gap = (distance - bodies - comfort).max(-0.15);
        if gap < 0.78 {
            let too_fast = towards.dot(closing) - gap / CLOSING;
            planes.push((towards, towards.dot(own.velocity) - share * too_fast, SPACING_WEIGHT));
        }
    }

    let inertia = INERTIA / step * (1.0 - ALERT * (own.impatience / ALERT_BY).min(1.0));
    let (total, pull) = (will + inertia, wish * will + own.velocity * inertia);
    let mut velocity = pull / total;
    for _ in 0..3 {
        let (mut matrix, mut pull) = (glam::Mat2::IDENTITY * total, pull);
        for &(normal, limit, weight) in planes.iter().filter(|p| p.0.dot(velocity) > p.1) {
            matrix += glam::Mat2::from_cols(normal * normal.x, normal * normal.y) * weight;
            pull += normal * limit * weight;
        }
        velocity = matrix.inverse() * pull;
    }
    Steered { velocity: velocity.clamp_length_max(own.top_speed), impatience }
}

fn wished(
    all: &[Walker],
    own: &Walker,
    others: &[&Walker],
    walls: &[Wall],
    impatience: f32,
) -> Vec2 {
    let (ahead, right) = (own.direction, own.direction.perp());
    let room = |side: Vec2| {
        let facing = walls.iter().filter(|wall| wall.towards.dot(side) > 1e-3);
        facing.map(|wall| wall.distance / wall.towards.dot(side)).fold(1e6, f32::min)
    };
    let [[against_left, across_left, along_left], [against_right, across_right, along_right]] =
        [-right, right].map(|side| {
            let beside = own.position + side * room(side).min(ASIDE);
            counterflow(
                all,
                &[0.0, LOOK, 2.0 * LOOK].map(|distance| beside + ahead * distance),
                ahead,
            )
        });
    let mut turn = LANES * (against_left - against_right)
        + KEEP_RIGHT * (against_left + against_right)
        - PASS_BEHIND * (across_left + across_right)
        + FANNING
            * (along_left - along_right)
            * (OPPOSED * (against_left + against_right)).min(1.0);
    turn = turn.clamp(-SHARPEST, SHARPEST)
        * ((room(right * turn.signum()) - NO_ROOM) / ROOM_FADE).clamp(0.0, 1.0);

    let (mut crowd, mut stream, mut pressing) = (0.0, Vec2::ZERO, 0.0_f32);
    for other in others.iter().filter(|other| other.speed > 0.0) {
        let offset = other.position - own.position;
        let depth = (own.radius + other.radius + TOUCHING - offset.length()).max(0.0);
        pressing = pressing.max(PRESSING * depth * yielding(own, other)).min(1.0);
        let inside = (1.0 - offset.distance_squared(ahead * DISC_AHEAD) / (DISC * DISC)).max(0.0);
        let weight = inside * (LEAD_COUNTS * lead(own, other)).clamp(0.0, 1.0);
        if !are_fellows(own, other) {
            turn -= inside * (SIDESTEP * offset + CUT_BEHIND * other.velocity).dot(right);
            crowd += STRANGER * weight;
            continue;
        }
        (crowd, stream) = (crowd + weight, stream + other.velocity * weight);

        if offset.dot(ahead) > 0.0 && offset.dot(right).abs() < 0.6 {
            let nearness = (1.0 - offset.dot(ahead) / 2.5).max(0.0);
            let slower = (own.speed - other.speed).max(0.0);
            turn -= OVERTAKING * offset.dot(right).signum() * slower * nearness;
        }
    }
    let density = ((crowd - STREAMS_FROM) * STREAMS_RISE).clamp(0.0, 1.0);
    let across = stream.dot(right) / (stream.length() + 0.1);
    turn += STREAMS * own.streams * density * (1.0 - impatience) * across;
    let blocked = 2.0 * counterflow(all, &[own.position + ahead * 8.0], ahead)[0];
    turn += (1.5 - turn) * (2.0 * impatience - 1.0).max(0.0) * blocked.min(1.0);
    turn *= (own.goal_distance / 3.0).min(1.0);
    let speed =
        own.speed * (1.0 - (crowd - ROOMY) * SLOWING).clamp(SLOWEST, 1.0) * (1.0 - pressing);
    ((ahead + right * turn) * speed).clamp_length_max(own.speed)
}

/// The velocity obstacle's outward normal, and the least change that reaches its edge.
fn orca(offset: Vec2, closing: Vec2, radius: f32) -> (Vec2, Vec2) {
    let from_cap = closing - offset / HORIZON;
    let half_angle = libm::asinf(radius / offset.length());
    if from_cap.angle_to(-offset).abs() < std::f32::consts::FRAC_PI_2 - half_angle {
        return (from_cap.normalize(), from_cap.normalize() * radius / HORIZON - from_cap);
    }
    let side = offset.perp_dot(from_cap).signum();
    let leg = Vec2::from_angle(side * half_angle).rotate(offset.normalize());
    (leg.perp() * side, closing.project_onto(leg) - closing)
}

/// The allowed velocity nearest the proposal, by trying every face and corner of what is allowed.
pub fn allow(
    walkers: &[Walker],
    proposed: &[Vec2],
    slot: usize,
    walls: &[Wall],
    step: f32,
) -> Vec2 {
    let (own, wanted) = (&walkers[slot], proposed[slot]);
    let wall = |w: &Wall| (w.towards, (w.distance - 0.92 * own.radius).max(0.0) / step);
    let mut planes: Vec<(Vec2, f32)> = walls.iter().map(wall).collect();
    for other in neighbours(walkers, slot, 3.0) {
        let offset = walkers[other].position - own.position;
        let room = (offset.length() - 0.92 * (own.radius + walkers[other].radius)).max(0.0) / step;
        let share = room / 2.0 + offset.normalize().dot(wanted + proposed[other]) / 2.0;
        planes.push((offset.normalize(), share.clamp(0.0, room)));
    }
    let mut candidates = vec![wanted, Vec2::ZERO];
    for &(normal, limit) in &planes {
        candidates.push(wanted - normal * (normal.dot(wanted) - limit));
        for &(other, other_limit) in planes.iter().filter(|p| p.0.perp_dot(normal).abs() > 1e-4) {
            let matrix = glam::Mat2::from_cols(normal, other).transpose();
            candidates.push(matrix.inverse() * Vec2::new(limit, other_limit));
        }
    }
    candidates.retain(|&at| planes.iter().all(|&(normal, limit)| normal.dot(at) <= limit + 1e-5));
    candidates.into_iter().min_by(|a, b| a.distance(wanted).total_cmp(&b.distance(wanted))).unwrap()
}
