//! A tree of boxes, for finding what is near a point in three dimensions.

use glam::Vec3;

/// The most items in a leaf.
const LEAF: usize = 8;
/// The fewest items whose halves are built on two threads.
const SHARED: usize = 2048;

/// What has a place in a tree.
pub(super) trait Boxed: Send {
    /// Its least and greatest corner.
    fn corners(&self) -> [Vec3; 2];
}

/// Each box is followed by those of its first half, and then by those of its second.
pub(super) struct Tree<T> {
    items: Vec<T>,
    boxes: Vec<[Vec3; 2]>,
}

impl<T: Boxed> Tree<T> {
    pub fn new(mut items: Vec<T>) -> Self {
        let leaves = items.len().div_ceil(LEAF).next_power_of_two();
        let mut boxes = vec![[Vec3::ZERO; 2]; 2 * leaves - 1];
        build(&mut items, &mut boxes);
        Self { items, boxes }
    }

    /// Shows `each` all that is within `reach` of a point, and some that is not, roughly nearest
    /// first. It may lower the squared reach that it is given.
    #[inline]
    pub fn search(&self, at: Vec3, reach: f32, mut each: impl FnMut(&T, &mut f32)) {
        if !self.items.is_empty() && squared_gap(&self.boxes[0], at) <= reach * reach {
            descend(&self.items, &self.boxes, at, &mut (reach * reach), &mut each);
        }
    }
}

fn build<T: Boxed>(items: &mut [T], boxes: &mut [[Vec3; 2]]) {
    let grow = |[low, high]: [Vec3; 2], own: [Vec3; 2]| [low.min(own[0]), high.max(own[1])];
    let [own, rest @ ..] = boxes else { return };
    *own = items.iter().map(T::corners).fold([Vec3::MAX, Vec3::MIN], grow);
    if rest.is_empty() {
        return;
    }
    let (axis, count) = ((own[1] - own[0]).max_position(), items.len());
    let place = |item: &T| item.corners()[0][axis] + item.corners()[1][axis];
    items.select_nth_unstable_by(count / 2, |a, b| place(a).total_cmp(&place(b)));
    let (first, second) = items.split_at_mut(count / 2);
    let (before, after) = rest.split_at_mut(rest.len() / 2);
    if count < SHARED {
        build(first, before);
        build(second, after);
    } else {
        rayon::join(|| build(first, before), || build(second, after));
    }
}

#[inline(always)]
fn squared_gap([low, high]: &[Vec3; 2], at: Vec3) -> f32 {
    (low - at).max(at - high).max(Vec3::ZERO).length_squared()
}

fn descend<T>(
    items: &[T],
    boxes: &[[Vec3; 2]],
    at: Vec3,
    reach: &mut f32,
    each: &mut impl FnMut(&T, &mut f32),
) {
    if boxes.len() == 1 {
        return items.iter().for_each(|item| each(item, reach));
    }
    let (items, boxes) = (items.split_at(items.len() / 2), boxes[1..].split_at(boxes.len() / 2));
    let mut near = (squared_gap(&boxes.0[0], at), items.0, boxes.0);
    let mut far = (squared_gap(&boxes.1[0], at), items.1, boxes.1);
    if far.0 < near.0 {
        std::mem::swap(&mut near, &mut far);
    }
    // Being strict keeps a pile on one point from being searched whole.
    if near.0 < *reach {
        descend(near.1, near.2, at, reach, each);
    }
    if far.0 < *reach {
        descend(far.1, far.2, at, reach, each);
    }
}

/// The few things with the least keys so far, least first.
#[derive(Clone, Copy)]
pub(super) struct Least<T, const MOST: usize> {
    kept: [(f32, T); MOST],
    count: usize,
}

impl<T: Copy + Default, const MOST: usize> Default for Least<T, MOST> {
    fn default() -> Self {
        Self { kept: [(0.0, T::default()); MOST], count: 0 }
    }
}

impl<T: Copy, const MOST: usize> Least<T, MOST> {
    /// Offers one. Gives the key that another must now be under, if there is no room left.
    #[inline(always)]
    pub fn offer(&mut self, key: f32, thing: T) -> Option<f32> {
        let mut place = self.count;
        self.count = (place + 1).min(MOST);
        while place > 0 && self.kept[place - 1].0 > key {
            if place < MOST {
                self.kept[place] = self.kept[place - 1];
            }
            place -= 1;
        }
        if place < MOST {
            self.kept[place] = (key, thing);
        }
        (self.count == MOST).then_some(self.kept[MOST - 1].0)
    }

    #[inline(always)]
    pub fn all(&self) -> &[(f32, T)] {
        &self.kept[..self.count]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Boxed for Vec3 {
        fn corners(&self) -> [Vec3; 2] {
            [*self; 2]
        }
    }

    #[test]
    fn a_search_finds_the_nearest_that_trying_everything_does() {
        let mut random = polloi_shot::Random::new(1, 0, polloi_shot::Purpose::Start);
        let mut point = || Vec3::from([0; 3].map(|_| random.between(-5.0, 5.0) as f32));
        for count in [0, 1, 8, 9, 17, 100, 3000] {
            let points = Vec::from_iter((0..count).map(|_| point()));
            let tree = Tree::new(points.clone());
            for at in [0; 20].map(|_| point()) {
                let mut found = Least::<(), 5>::default();
                tree.search(at, 4.0, |own, reach| {
                    if own.distance_squared(at) < *reach {
                        *reach = found.offer(own.distance_squared(at), ()).unwrap_or(*reach);
                    }
                });
                let mut all = Vec::from_iter(points.iter().map(|own| own.distance_squared(at)));
                all.sort_by(f32::total_cmp);
                let expected = all.into_iter().filter(|&own| own < 16.0).take(5);
                assert!(found.all().iter().map(|own| own.0).eq(expected));
            }
        }
    }
}
