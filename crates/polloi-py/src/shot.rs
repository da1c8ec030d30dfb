//! Shots, and their settings as dictionaries.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1};
use polloi::{Route, RouteQuery, Settings, ShotFile, SimulateOptions, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString};

use crate::call::{Watcher, released};

/// A start, a goal, and perhaps a radius.
pub type Trip = ([f64; 3], [f64; 3], Option<f64>);
/// The numbers of each route's corners, and its length.
pub type Routes<'py> = Vec<Option<(Bound<'py, PyArray1<f64>>, f64)>>;

/// A cache to replay, what is simulated again, and a percentage.
type Keeping = (Option<PathBuf>, Option<Vec<String>>, Option<f64>);

/// A resolved shot.
#[pyclass(frozen, module = "polloi._polloi")]
pub struct Shot(pub polloi::Shot);

#[pymethods]
impl Shot {
    #[staticmethod]
    fn read(
        python: Python,
        file: PathBuf,
        solver: Option<String>,
        seed: Option<u64>,
        keeping: Keeping,
        job: Watcher,
    ) -> PyResult<Self> {
        let (replay, resimulate, percentage) = keeping;
        let mut options = polloi::ReadOptions::default();
        (options.solver, options.seed) = (solver, seed);
        replay.iter().for_each(|cache| options.replay(cache));
        resimulate.iter().for_each(|names| options.resimulate(names));
        percentage.iter().for_each(|&own| options.percentage(own));
        job.run(python, |job| polloi::Shot::read_with(&file, &options, job)).map(Self)
    }

    #[staticmethod]
    fn resolve(settings: &Bound<PyDict>, file: Option<PathBuf>, job: Watcher) -> PyResult<Self> {
        let own = shot_file(settings, file)?;
        job.run(settings.py(), |job| own.resolve(job)).map(Self)
    }

    #[staticmethod]
    fn decode(python: Python, data: &[u8]) -> PyResult<Self> {
        released(python, || polloi::Shot::from_bytes(data)).map(Self)
    }

    fn simulate(&self, python: Python, cache: PathBuf, resume: bool, job: Watcher) -> PyResult<()> {
        job.run(python, |job| crate::script::simulate(&self.0, &cache, &options(resume), job))
    }

    fn routes<'py>(
        &self,
        python: Python<'py>,
        trips: Vec<Trip>,
        job: Watcher,
    ) -> PyResult<Routes<'py>> {
        Ok(routes(python, job.run(python, |job| self.0.routes(&queries(trips), job))?))
    }
}

pub fn options(resume: bool) -> SimulateOptions {
    let mut options = SimulateOptions::default();
    options.resume = resume;
    options
}

pub fn queries(trips: Vec<Trip>) -> Vec<RouteQuery> {
    let query = |(from, to, radius): Trip| {
        let mut query = RouteQuery::new(from, to);
        query.radius = radius;
        query
    };
    trips.into_iter().map(query).collect()
}

pub fn routes(python: Python<'_>, routes: Vec<Option<Route>>) -> Routes<'_> {
    let route = |own: Route| (own.points.into_flattened().into_pyarray(python), own.length);
    routes.into_iter().map(|own| own.map(route)).collect()
}

/// The settings of a shot file.
#[pyfunction]
pub fn load(python: Python, file: PathBuf) -> PyResult<Py<PyAny>> {
    object(python, &Value::Table(released(python, || ShotFile::read(&file))?.settings))
}

/// Writes settings whose paths are relative to `file`.
#[pyfunction]
pub fn save(settings: &Bound<PyDict>, file: Option<PathBuf>, to: PathBuf) -> PyResult<()> {
    let own = shot_file(settings, file)?;
    released(settings.py(), || own.save(&to))
}

fn shot_file(settings: &Bound<PyDict>, path: Option<PathBuf>) -> PyResult<ShotFile> {
    let mut file = ShotFile::default();
    (file.settings, file.path) = (table(settings)?, path);
    Ok(file)
}

fn table(entries: &Bound<PyDict>) -> PyResult<Settings> {
    entries.iter().try_fold(Settings::new(), |settings, (name, own)| {
        Ok(settings.with(&name.extract::<String>()?, value(&own)?))
    })
}

/// `polloi._values.plain` has left only these types, and not deeply nested.
fn value(object: &Bound<PyAny>) -> PyResult<Value> {
    Ok(if let Ok(entries) = object.cast::<PyDict>() {
        Value::Table(table(entries)?)
    } else if let Ok(items) = object.cast::<PyList>() {
        Value::List(items.iter().map(|item| value(&item)).collect::<PyResult<_>>()?)
    } else if object.is_instance_of::<PyBool>() {
        Value::Flag(object.extract()?)
    } else if object.is_instance_of::<PyString>() {
        Value::Text(object.extract()?)
    } else {
        Value::Number(object.extract()?)
    })
}

fn object(python: Python, value: &Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::Number(own) if own.fract() == 0.0 && own.abs() < 1e16 => {
            (*own as i64).into_py_any(python)
        }
        Value::Number(own) => own.into_py_any(python),
        Value::Flag(own) => own.into_py_any(python),
        Value::Text(own) => own.into_py_any(python),
        Value::List(items) => {
            let items = items.iter().map(|item| object(python, item));
            items.collect::<PyResult<Vec<_>>>()?.into_py_any(python)
        }
        Value::Table(settings) => {
            let entries = PyDict::new(python);
            for (name, own) in settings.iter() {
                entries.set_item(name, object(python, own)?)?;
            }
            entries.into_py_any(python)
        }
        other => Err(PyTypeError::new_err(format!("Python has no type for {other:?}"))),
    }
}
