//! Reading a saved state from its front, where some of its parts have no fixed size.

use bytemuck::{Pod, cast_slice_mut};

/// Overwrites `items`. None if too little is left.
pub(crate) fn take_into<T: Pod>(state: &mut &[u8], items: &mut [T]) -> Option<()> {
    let bytes: &mut [u8] = cast_slice_mut(items);
    bytes.copy_from_slice(state.split_off(..bytes.len())?);
    Some(())
}

/// So many items. None if too little is left.
pub(crate) fn take<T: Pod>(state: &mut &[u8], count: usize) -> Option<Vec<T>> {
    let mut items = (count <= state.len() / size_of::<T>()).then(|| vec![T::zeroed(); count])?;
    take_into(state, &mut items).map(|()| items)
}
