//! The commands.

mod bake;
mod brain;
mod call;
mod cast;
mod character;
mod check;
mod connect;
mod create;
mod explain;
mod farm;
mod files;
mod framing;
mod handover;
mod layers;
mod look;
mod pick;
mod plot;
mod query;
mod route;
mod sheet;
mod signature;
mod simulate;
mod table;
mod take;

pub(crate) use call::Call;
use polloi_job::{Error, Result};
pub use signature::{Arguments, Command, Flag, Given, Reply, Takes};
pub use table::COMMANDS;

pub(crate) fn run(command: &str, call: &mut Call) -> Result<Reply> {
    match command {
        "polloiCreate" => create::run(call),
        "polloiConnect" => connect::run(call),
        "polloiSimulate" => simulate::run(call),
        "polloiBake" => bake::run(call),
        "polloiCharacter" => character::run(call),
        "polloiContactSheet" => sheet::run(call),
        "polloiExport" => files::export(call),
        "polloiFarm" => farm::run(call),
        "polloiImport" => files::import(call),
        "polloiPick" => pick::run(call),
        "polloiQuery" => query::run(call),
        "polloiBrain" => brain::run(call),
        "polloiCast" => cast::run(call),
        "polloiPlot" => plot::run(call),
        "polloiRoute" => route::run(call),
        "polloiExplain" => explain::run(call),
        "polloiTake" => take::run(call),
        "polloiLayer" => layers::stack::run(call),
        "polloiEdit" => layers::edit::run(call),
        "polloiPin" => layers::pin::run(call),
        "polloiHero" => layers::hero::run(call),
        "polloiCheck" => check::run(call),
        _ => Err(Error::new(format!("there is no command `{command}`"))),
    }
}
