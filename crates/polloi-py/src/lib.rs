//! The native part of the `polloi` Python package.
