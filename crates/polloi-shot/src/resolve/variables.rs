//! What `variables` start a brain's variables at.

use polloi_brain::Program;
use polloi_brain::tree::Scope;
use polloi_job::{Result, nearest, one_of};

use super::brains::Brains;
use super::casting::Draft;
use crate::Role;
use crate::settings::{Span, Variable};

/// Whom a section speaks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    Type,
    /// A placement, or one agent.
    Agents,
}

/// One entry of a `variables` table.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub own: &'a Variable,
    pub level: Level,
    /// The index into [`Brains::all`] of the brain that its section has.
    pub brain: Option<usize>,
}

impl Start<'_> {
    fn span(&self) -> [f32; 2] {
        let Span(least, most) = self.own.start;
        [least as f32, most as f32]
    }

    /// Its column, or none if it was written for a brain that has been overridden everywhere.
    fn column(&self, brains: &Brains, program: &Program) -> Result<Option<usize>> {
        let name = self.own.name.to_lowercase();
        let columns: Vec<&str> = program.columns.iter().map(|own| own.name.as_str()).collect();
        if let Some(column) = columns.iter().position(|own| own.to_lowercase() == name) {
            return Ok(Some(column));
        }
        let brain = self.brain.map(|brain| &brains.all[brain]);
        let declared = brain.iter().flat_map(|brain| &brain.parsed.brain.variables);
        let declared = declared.filter(|own| own.scope != Scope::Timer);
        let own: Vec<&str> = declared.map(|own| own.name.text.as_str()).collect();
        if own.iter().any(|own| own.to_lowercase() == name) {
            return Ok(None);
        }
        let (written, place) = (&self.own.name, &self.own.place);
        Err(match brain {
            Some(brain) => place
                .error(format!("the brain `{}` has no variable `{written}`", brain.own.name))
                .help(one_of(written, &own)),
            None => place.error(format!("no brain has a variable `{written}`")).help(
                match nearest(written, &columns) {
                    Some(_) => one_of(written, &columns),
                    None => "give these agents a `brain` that has it".into(),
                },
            ),
        })
    }
}

/// Fills in the variables of the role that each draft has become.
pub(super) fn resolve(
    drafts: &[Draft],
    brains: &Brains,
    program: &Program,
    roles: &mut [Role],
) -> Result<()> {
    let mut given = Vec::new();
    for draft in drafts {
        let mut starts = vec![None; program.columns.len()];
        for start in &draft.starts {
            if let Some(column) = start.column(brains, program)? {
                starts[column] = Some(*start);
            }
        }
        given.push(starts);
    }
    for (index, column) in program.columns.iter().enumerate() {
        if column.scope == Scope::Shared {
            let has_it = |role: &Role| role.brain.is_some_and(|own| column.starts[own].is_some());
            let each = given.iter().zip(&*roles).map(|(own, role)| (own[index], has_it(role)));
            let start = shared(&each.collect::<Vec<_>>())?;
            given.iter_mut().for_each(|starts| starts[index] = start);
        }
    }
    for (role, starts) in roles.iter_mut().zip(given) {
        let starts = starts.into_iter().enumerate();
        role.variables = starts.filter_map(|(column, own)| Some((column, own?.span()))).collect();
    }
    Ok(())
}

/// The one start of a shared variable, from what each role gives it and whether its brain has it.
fn shared<'a>(roles: &[(Option<Start<'a>>, bool)]) -> Result<Option<Start<'a>>> {
    let given = || roles.iter().filter_map(|role| role.0);
    let of_type = given().find(|start| start.level == Level::Type);
    let Some(first) = of_type.or_else(|| given().next()) else { return Ok(None) };
    let left_out = of_type.is_none() && roles.iter().any(|role| role.0.is_none() && role.1);
    match given().find(|start| start.span() != first.span()).or(left_out.then_some(first)) {
        None => Ok(Some(first)),
        Some(Start { own, .. }) => Err(own
            .place
            .error(format!("`{}` is shared by all, and is set here for only some", own.name))
            .help("set it once, on the agent type, or give each its own with `remember`")),
    }
}
