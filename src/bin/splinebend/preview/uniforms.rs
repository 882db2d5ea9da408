//! The shader's structs, as Rust lays them out.

use bytemuck::{Pod, Zeroable};

pub const SHADER: &str = include_str!("../../../../shaders/render.wgsl");

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct View {
    pub clip_from_world: [[f32; 4]; 4],
    pub shadow_from_world: [[f32; 4]; 4],
    pub eye: [f32; 3],
    pub shadow_texel: f32,
    pub to_sun: [f32; 3],
    pub floor_radius: f32,
    pub floor_center: [f32; 3],
    pub floor_blur: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Surface {
    pub base_color: [f32; 4],
    pub u_row: [f32; 3],
    pub roughness: f32,
    pub v_row: [f32; 3],
    pub alpha_cutoff: f32,
    pub uv_set: u32,
    pub padding: [u32; 3],
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    /// A struct's size, and its members' names and offsets.
    type Layout = (usize, Vec<(String, usize)>);

    macro_rules! rust_layout {
        ($name:ident: $($field:ident),*) => {
            (size_of::<$name>(), vec![$((stringify!($field).into(), std::mem::offset_of!($name, $field))),*])
        };
    }

    fn wgsl_layout(name: &str) -> Layout {
        let module = naga::front::wgsl::parse_str(SHADER).unwrap();
        let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        (
            *span as usize,
            members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(),
        )
    }

    #[test]
    fn the_shader_validates() {
        let module = naga::front::wgsl::parse_str(SHADER).unwrap();
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
    }

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        assert_eq!(
            wgsl_layout("View"),
            rust_layout!(View: clip_from_world, shadow_from_world, eye, shadow_texel, to_sun, floor_radius, floor_center, floor_blur)
        );
        assert_eq!(
            wgsl_layout("Surface"),
            rust_layout!(Surface: base_color, u_row, roughness, v_row, alpha_cutoff, uv_set)
        );
    }
}
