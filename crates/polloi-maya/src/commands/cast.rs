//! `polloiCast`.

use polloi_job::Result;

use super::framing::{self, Use};
use super::{Call, Reply};

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let (file, cache) = (call.needed_file()?, call.cache()?);
    polloi_io::cast::check_destination(&file)?;
    let crowd = framing::crowd(call, &cache, Use::Sight)?;
    let cast = polloi_crowd::cast(&crowd, call.job)?;
    polloi_io::cast::write(crowd.shot(), &cast.parts, &file)?;
    Ok(Reply::Wholes(
        [cast.before, cast.after].map(|pairs| pairs.min(i32::MAX as u64) as i32).into(),
    ))
}
