//! `splinebend bake`.

use splinebend::Baker;
use splinebend::io::Scene;

use crate::Result;
use crate::args::BakeArgs;
use crate::messages::{self, counted};

pub fn run(args: &BakeArgs) -> Result<()> {
    let scene = Scene::read(&args.scene, args.read.options())?;
    let mut baker = Baker::new(args.backend.into())?;
    let baked = scene.bake_to(&args.output, &mut baker)?;
    messages::warn_of(&scene)?;
    messages::say(format!(
        "wrote {}: {}, {} ({baker})",
        args.output.display(),
        counted(baked.len(), "bend", "bends"),
        counted(baked.iter().map(|baked| baked.positions.len()).sum(), "vertex", "vertices"),
    ));
    Ok(())
}
