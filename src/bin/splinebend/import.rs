//! `splinebend import`.

use splinebend::io::ReadOptions;

use crate::Result;
use crate::args::{ImportArgs, require_extension};
use crate::keys::FlagScene;
use crate::messages::{self, counted};

pub fn run(args: &ImportArgs) -> Result<()> {
    require_extension(&args.output, "json")?;
    let scene = FlagScene::along(&args.file, &args.spline_args)?.read(ReadOptions::default())?;
    scene.notes().for_each(messages::warning);
    scene.write_splines(&args.output)?;
    let nodes =
        scene.splines().map(|(_, id)| Ok(scene.set().spline(id)?.nodes().len())).sum::<Result<usize>>()?;
    messages::say(format!(
        "wrote {}: {}, {}",
        args.output.display(),
        counted(scene.splines().count(), "spline", "splines"),
        counted(nodes, "node", "nodes"),
    ));
    Ok(())
}
