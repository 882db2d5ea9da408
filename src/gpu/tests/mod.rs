mod planning;
mod shaders;
