//! A glTF file's bytes: its container, its URIs, and the numbers behind its accessors.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::Path;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use polloi_job::{Error, Result};

use super::document::Document;
use super::{corrupt, item};
use crate::model::parts::{self, MOST_TRANSFORMS};
use crate::{file, paths};

/// The most bytes of buffers, pictures and numbers that a file may unpack to. A small one can name
/// the same data any number of times.
const MOST_UNPACKED: u64 = 1 << 32;

/// The JSON of a file, and the binary chunk if it is a GLB that has one.
pub fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !file.starts_with(b"glTF") {
        return Ok((file, None));
    }
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| {
        let chunk = word(at).and_then(|length| file.get(at + 8..)?.get(..length));
        chunk.ok_or_else(|| corrupt(format!("the file is cut short, at {} bytes", file.len())))
    };
    if word(4) == Some(1) {
        return Err(Error::new("this is glTF 1").help("export it as glTF 2.0"));
    }
    let json = chunk(12)?;
    let next = 20 + json.len();
    Ok((json, (next < word(8).unwrap_or(0)).then(|| chunk(next)).transpose()?))
}

/// The bytes of a `data:` URI, or `None` for any other.
pub fn inline(uri: &str) -> Option<Result<Vec<u8>>> {
    let config =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let text = uri.strip_prefix("data:")?.split_once(',').unwrap_or_default().1;
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text);
    Some(bytes.map_err(|cause| corrupt(format!("a data URI is not base64: {cause}"))))
}

/// A URI as a path, with `%20` and the like turned back into letters.
pub fn path_of(uri: &str) -> String {
    let local = uri.strip_prefix("file://").filter(|path| path.starts_with('/'));
    let mut pieces = local.unwrap_or(uri).split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece.bytes().skip(2))),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).replace('\\', "/")
}

/// A document with its buffers loaded.
pub struct Buffers<'a> {
    pub document: &'a Document,
    buffers: Vec<Cow<'a, [u8]>>,
    unpacked: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub fn load(document: &'a Document, binary: Option<&'a [u8]>, path: &Path) -> Result<Self> {
        let external = |uri: &str| {
            let written = path_of(uri);
            if parts::is_remote(&written) {
                return Err(Error::new(format!(
                    "the buffer `{uri}` is on a network, and is never fetched"
                ))
                .help("put it beside this file and name it by a relative path, or export a .glb"));
            }
            let others = [uri, parts::file_name(&written)];
            let read = |name: &str| file::read_plain(&paths::find(path, name));
            read(&written)
                .or_else(|error| others.iter().find_map(|own| read(own).ok()).ok_or(error))
        };
        let mut all = Self { document, buffers: Vec::new(), unpacked: Cell::new(0) };
        for buffer in &document.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => Cow::from(inline(uri).unwrap_or_else(|| external(uri))?),
                None => binary.unwrap_or_default().into(),
            };
            all.unpack(bytes.len())?;
            all.buffers.push(bytes);
        }
        Ok(all)
    }

    /// Counts bytes against the limit.
    pub fn unpack(&self, bytes: usize) -> Result<()> {
        self.unpacked.set(self.unpacked.get() + bytes as u64);
        if self.unpacked.get() <= MOST_UNPACKED {
            return Ok(());
        }
        let limit = format!("the limit of {} MB", MOST_UNPACKED >> 20);
        Err(Error::new(format!(
            "the file's buffers, pictures and keys unpack to more than {limit}"
        ))
        .help("export less in each file"))
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?;
        buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)).ok_or_else(
            || {
                corrupt(format!(
                    "buffer {} is cut short: view {index} runs past its end",
                    view.buffer
                ))
            },
        )
    }

    /// An accessor's numbers, which must come `width` to an element.
    pub fn numbers(&self, index: usize, width: usize) -> Result<Vec<f32>> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        let fault = |what: &str| corrupt(format!("accessor {index} {what}"));
        let shape = if width == 1 {
            "SCALAR".into()
        } else if width == 16 {
            "MAT4".into()
        } else {
            format!("VEC{width}")
        };
        if accessor.shape != shape {
            return Err(fault(&format!("is a `{}`, where a `{shape}` is needed", accessor.shape)));
        }
        let sparse_count = accessor.sparse.as_ref().map_or(0, |sparse| sparse.count);
        if accessor.count.max(sparse_count) > MOST_TRANSFORMS / width {
            return Err(fault(&format!("has more than the limit of {MOST_TRANSFORMS} numbers")));
        }
        self.unpack(accessor.count * width * size_of::<f32>())?;
        let read = |view: usize, offset: usize, kind: u32, count: usize, width: usize| {
            let (size, number) =
                component(kind).ok_or_else(|| fault("has no known component type"))?;
            let (bytes, length) = (self.view(view)?, size * width);
            let stride = self.document.buffer_views[view].byte_stride.unwrap_or(0).max(length);
            let mut numbers = Vec::new();
            for element in 0..count {
                let start = offset.saturating_add(element.saturating_mul(stride));
                let element = bytes.get(start..).and_then(|rest| rest.get(..length));
                let element =
                    element.ok_or_else(|| fault("runs past the end of its buffer view"))?;
                numbers.extend(element.chunks(size).map(number));
            }
            Ok::<_, Error>(numbers)
        };
        let kind = accessor.component_type;
        let mut numbers = match accessor.buffer_view {
            Some(view) => read(view, accessor.byte_offset, kind, accessor.count, width)?,
            None => vec![0.0; accessor.count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let (at, new) = (&sparse.indices, &sparse.values);
            let at = read(at.buffer_view, at.byte_offset, at.component_type, sparse.count, 1)?;
            let new = read(new.buffer_view, new.byte_offset, kind, sparse.count, width)?;
            for (at, new) in std::iter::zip(at, new.chunks(width)) {
                let old = numbers.chunks_mut(width).nth(at as usize);
                old.ok_or_else(|| fault("has a sparse index past its end"))?.copy_from_slice(new);
            }
        }
        let largest = [(5120, 127.0), (5121, 255.0), (5122, 32767.0), (5123, 65535.0)];
        if let Some((_, largest)) = largest.iter().find(|own| accessor.normalized && own.0 == kind)
        {
            numbers.iter_mut().for_each(|number| *number = (*number / largest).max(-1.0));
        }
        match numbers.iter().position(|number| !number.is_finite()) {
            Some(at) => {
                Err(fault(&format!("has a number that is not finite, in element {}", at / width)))
            }
            None => Ok(numbers),
        }
    }
}

type Decode = fn(&[u8]) -> f32;

/// The size of a component type, and how to read one. An `f32` holds any index within the limits.
fn component(kind: u32) -> Option<(usize, Decode)> {
    Some(match kind {
        5120 => (1, |own| f32::from(own[0] as i8)),
        5121 => (1, |own| f32::from(own[0])),
        5122 => (2, |own| f32::from(i16::from_le_bytes([own[0], own[1]]))),
        5123 => (2, |own| f32::from(u16::from_le_bytes([own[0], own[1]]))),
        5125 => (4, |own| u32::from_le_bytes([own[0], own[1], own[2], own[3]]) as f32),
        5126 => (4, |own| f32::from_le_bytes([own[0], own[1], own[2], own[3]])),
        _ => return None,
    })
}
