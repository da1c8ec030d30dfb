//! What makes a solved pose fit to keep. Poses are stored as rotations on rigid bones, so whatever
//! the solver left of a stretched joint would otherwise show as a limb in the ground.

use glam::{Quat, Vec3};

use crate::{Body, Fault, Place, Scenery, TOP_SPEED};

/// How deep a part may be in the ground, in metres. Contacts undo the rest.
const SINKING: f32 = 0.015;
/// A body this far under all of the scenery has fallen off it.
const ABYSS: f32 = 50.0;
/// Beyond this distance from the origin, a position has no digits left for a step.
const FURTHEST: f32 = 20_000.0;
/// In metres a second.
const FASTEST: f32 = 350.0;

/// Readies a body for a step. If it is not fit for one, freezes it and says why.
pub(crate) fn admit(body: &mut Body, scenery: &Scenery) -> Option<Fault> {
    if let Some(fault) = body.fault.or_else(|| fault(body, scenery)) {
        body.freeze(fault);
        body.is_new = false;
        return Some(fault);
    }
    if body.is_new {
        unearth(body, scenery);
    }
    None
}

/// Puts a body's joints together and in their ranges, no further from where they were than its top
/// speed allows, and out of the scenery. One that is past mending is frozen as it was.
pub(crate) fn mend(body: &mut Body, before: &[Place], scenery: &Scenery, seconds: f32) {
    if let Some(fault) = fault(body, scenery) {
        body.pose.copy_from_slice(before);
        return body.freeze(fault);
    }
    if body.build.is_doll() {
        let (solved, centre) = (body.pose.clone(), centre_of_mass(body));
        assemble(body, solved[0], |part, parent| (solved[parent].rotation, solved[part].rotation));
        shift(body, centre - centre_of_mass(body));
        slow(body, before, seconds);
    }
    keep_out(body, before[0], scenery);
    for (link, part) in body.links.iter_mut().zip(&body.build.parts) {
        link.tighten(&part.limits, seconds);
    }
    body.measure();
    body.drowse(seconds);
}

fn fault(body: &Body, scenery: &Scenery) -> Option<Fault> {
    let is_number = body.pose.iter().all(|place| place.is_finite())
        && body.velocities.iter().all(|own| own.linear.is_finite() && own.angular.is_finite());
    let at = body.pose[0].position;
    let has_flown = at.abs().max_element() > FURTHEST
        || body.velocities[0].linear.length() > FASTEST
        || !body.build.floats && at.y < scenery.bottom().unwrap_or(-FURTHEST) - ABYSS;
    if is_number { has_flown.then_some(Fault::FlewOff) } else { Some(Fault::NotANumber) }
}

/// Places the parts from the first on, given the rotations of each one's parent and of itself.
fn assemble(body: &mut Body, root: Place, rotations: impl Fn(usize, usize) -> (Quat, Quat)) {
    body.pose[0] = root;
    for (index, part) in body.build.parts.iter().enumerate() {
        let Some(parent) = part.parent else { continue };
        let (link, above, (parents, own)) =
            (&body.links[index], body.pose[parent], rotations(index, parent));
        let turn = link.allowed(part.limits.turn(parents, own));
        let rotation = part.limits.rotation(above.rotation, turn);
        body.pose[index] = Place { position: above.point(link.anchor), rotation };
    }
}

/// Takes a doll back towards its last pose until no end of a part has gone too far.
fn slow(body: &mut Body, before: &[Place], seconds: f32) {
    for _ in 0..4 {
        let parts = body.pose.iter().zip(before).zip(&body.links);
        let moves = parts.flat_map(|((now, then), link)| {
            [Vec3::ZERO, link.ends[1]].map(|end| now.point(end).distance(then.point(end)))
        });
        let share = TOP_SPEED * seconds / moves.fold(0.0, f32::max);
        if share > 0.98 {
            return;
        }
        let poses = before.iter().zip(&body.pose);
        let slower: Vec<Place> = poses.map(|(then, &now)| then.towards(now, share)).collect();
        assemble(body, slower[0], |part, parent| (slower[parent].rotation, slower[part].rotation));
    }
}

/// Moves a body back to its own side of the floor and of any triangle that it has gone through.
fn keep_out(body: &mut Body, before: Place, scenery: &Scenery) {
    let back = |(from, to): (Vec3, Vec3)| {
        let (at, normal) = scenery.crossing(from, to)?;
        Some(normal * ((at - to).dot(normal) + 0.001))
    };
    if scenery.faces.is_some() {
        let centre = body.links[0].centre;
        let path = (before.point(centre), body.pose[0].point(centre));
        shift(body, back(path).unwrap_or_default());
        for _ in 0..4 {
            let Some(by) = bones(body).find_map(back) else { break };
            shift(body, by);
        }
        for _ in 0..if body.build.is_doll() { 3 } else { 0 } {
            let sunk = skin(body).filter_map(back).max_by(|a, b| a.length().total_cmp(&b.length()));
            let Some(by) = sunk.filter(|by| by.length() > SINKING + 0.002) else { break };
            shift(body, by - by.normalize() * SINKING);
        }
        // A doll that is caught in a corner stays on its side, whatever a limb does.
        shift(body, back((path.0, body.pose[0].point(centre))).unwrap_or_default());
    }
    if let Some(floor) = scenery.floor {
        shift(body, Vec3::Y * (floor - SINKING - lowest(body)).max(0.0));
    }
}

/// Lifts a new body out of any ground that it stands in.
fn unearth(body: &mut Body, scenery: &Scenery) {
    let (top, low) = (body.bounds.centre().with_y(body.bounds.high.y), lowest(body));
    // The upper half of it may well be through a table or a beam.
    let middle = (top.y + low) / 2.0 + 0.15 * (top.y - low);
    let ground = scenery.under(top.with_y(middle), middle - low);
    let is_buried = |ground: &f32| *ground > low + (top.y - low) / 4.0;
    if let Some(ground) = ground.filter(is_buried) {
        shift(body, Vec3::Y * (ground - low));
        body.measure();
    }
}

/// Lines through a body, each from a point that an earlier one reached.
fn bones(body: &Body) -> impl Iterator<Item = (Vec3, Vec3)> {
    let centre = |part: usize| body.pose[part].point(body.links[part].centre);
    body.build.parts.iter().enumerate().flat_map(move |(index, part)| {
        let [near, far] = body.links[index].ends.map(|end| body.pose[index].point(end));
        [(centre(part.parent.unwrap_or(0)), near), (near, far)]
    })
}

/// Lines from the middle of each part to its surface. A light foot under the whole body's weight
/// sinks further in a step than contacts bring it back.
fn skin(body: &Body) -> impl Iterator<Item = (Vec3, Vec3)> {
    let parts = body.build.parts.iter().zip(&body.pose).zip(&body.links);
    parts.flat_map(|((part, &place), link)| {
        part.solid.extremes(place).map(move |point| (place.point(link.centre), point))
    })
}

fn lowest(body: &Body) -> f32 {
    let parts = body.build.parts.iter().zip(&body.pose);
    parts.map(|(part, &place)| part.solid.lowest(place)).fold(f32::MAX, f32::min)
}

fn centre_of_mass(body: &Body) -> Vec3 {
    // Summed about the first part, which keeps the digits of a body that is far from the origin.
    let origin = body.pose[0].position;
    let parts = body.build.parts.iter().zip(&body.pose).zip(&body.links);
    let moments = parts.map(|((part, at), link)| (at.point(link.centre) - origin) * part.mass);
    origin + moments.sum::<Vec3>() / body.build.mass()
}

fn shift(body: &mut Body, by: Vec3) {
    body.pose.iter_mut().for_each(|place| place.position += by);
}
