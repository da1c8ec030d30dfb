//! What rules are told of small sets.
