//! Files in and out: shots, characters, BVH, FBX, glTF, OBJ, height maps and tables.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

pub mod assignment;
pub mod bvh;
pub mod camera;
pub mod cast;
pub mod character;
pub mod events;
mod fbx;
pub mod file;
pub mod glb;
mod gltf;
pub mod height_map;
pub mod layer;
pub mod look;
pub mod model;
pub mod obj;
pub mod path_map;
pub mod paths;
mod plain_table;
pub mod publish;
mod records;
pub mod settings;
pub mod shot;
pub mod shot_text;
pub mod table;
pub mod text;
pub mod textures;
pub mod tracks;
pub mod udim;
pub mod writing;
