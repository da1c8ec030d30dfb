//! The parts of a glTF 2.0 document that Polloi reads, by the specification's names. No index in
//! it has been checked.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Declares objects in which any property may be left out.
macro_rules! objects {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub struct $name { $($(#[$note])* pub $field: $kind),* }
    )*};
}

objects! {
    Document {
        asset: Asset,
        extensions_required: Vec<String>,
        scene: usize,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }
    Asset { version: String }
    Scene { nodes: Vec<usize> }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        extras: serde_json::Value,
    }
    Mesh { name: Option<String>, primitives: Vec<Primitive> }
    Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<serde::de::IgnoredAny>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Sampler> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    Sampler { input: usize, output: usize, interpolation: Option<String> }
    Material { name: Option<String>, pbr_metallic_roughness: Surface, extensions: MaterialExtensions }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<Surface>,
    }
    Surface {
        #[serde(alias = "diffuseFactor")]
        base_color_factor: Option<[f32; 4]>,
        #[serde(alias = "diffuseTexture")]
        base_color_texture: Option<TextureInfo>,
    }
    TextureInfo { index: usize, tex_coord: usize, extensions: TextureInfoExtensions }
    TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]> }
    Texture { source: Option<usize> }
    Image { name: Option<String>, uri: Option<String>, buffer_view: Option<usize> }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    BufferView { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: Option<usize> }
    Buffer { uri: Option<String> }
}

impl Material {
    /// Where its colour is.
    pub fn surface(&self) -> &Surface {
        self.extensions.specular_glossiness.as_ref().unwrap_or(&self.pbr_metallic_roughness)
    }
}
