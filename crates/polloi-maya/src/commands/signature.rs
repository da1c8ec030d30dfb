//! What a command takes, what it is given and what it gives back.

/// One command.
#[derive(Debug)]
pub struct Command {
    /// Its name in MEL and in `maya.cmds`.
    pub name: &'static str,
    /// What it does, and what it returns.
    pub help: &'static str,
    /// Its flags. It also takes any number of nodes, as text.
    pub flags: &'static [Flag],
}

/// One flag of a command, which may be given once.
#[derive(Debug)]
pub struct Flag {
    /// Of four letters or more, with no dash.
    pub long: &'static str,
    /// Of three letters or fewer.
    pub short: &'static str,
    /// Its arguments, of which Maya allows six.
    pub takes: &'static [Takes],
    /// What it does.
    pub help: &'static str,
}

/// The type of one argument of a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Takes {
    Text,
    Whole,
    Number,
    Boolean,
}

/// One argument of a flag, as it was given.
#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    /// For [`Takes::Text`].
    Text(String),
    /// For the others.
    Number(f64),
}

/// What a command was given, already checked against its flags' types.
#[derive(Clone, Debug, Default)]
pub struct Arguments {
    /// By long name.
    pub flags: Vec<(String, Vec<Given>)>,
    /// The nodes, as they were written.
    pub objects: Vec<String>,
}

/// What a command returns.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Reply {
    Whole(i32),
    Text(String),
    Wholes(Vec<i32>),
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}
