//! Every setting, declared once. Reading, checking, unit conversion and the reference page all
//! come from the declarations.

#[macro_use]
mod group_edits;
mod layer;

mod agents;
mod attachments;
mod body;
mod character;
mod declaration;
mod emitter;
mod field;
mod fields;
mod force;
mod limits;
mod python;
mod reference;
mod set;
mod shot;
mod value;
mod variety;

pub use agents::*;
pub use attachments::{ChainSettings, PropSettings};
pub use body::{BodySettings, PartSettings};
pub use character::{CharacterSettings, ClipSettings, ClipUnits, RiderSettings};
pub use declaration::{Kind, Section, Setting, Source, Unit, check_format};
pub use emitter::EmitterSettings;
pub use field::{AgentName, Color, Cost, Costs, Field, Names, Span, Variable, Variables};
pub use fields::{FieldKind, FieldSettings};
pub use force::ForceSettings;
pub use group_edits::*;
pub use layer::*;
pub use limits::LimitSettings;
pub use python::python;
pub use reference::{reference, snapshot};
pub use set::*;
pub use shot::*;
pub use value::{Data, Value};
pub use variety::*;
