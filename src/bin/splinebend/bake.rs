//! `splinebend bake` and `splinebend bend`.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use splinebend::Baker;
use splinebend::io::{ReadOptions, Scene};

use crate::Result;
use crate::args::{BakeArgs, BendArgs, RunArgs};
use crate::keys::FlagScene;
use crate::messages::{self, counted};
use crate::report::{Report, print_json};

pub fn bend(args: &BendArgs) -> Result<ExitCode> {
    let scene = FlagScene::of_bend(args)?;
    let mut run = Run::new(&args.run)?;
    run.bake(&args.mesh, &args.output, || scene.read(args.run.read.options()));
    run.finish()
}

pub fn bake(args: &BakeArgs) -> Result<ExitCode> {
    let (mut run, options) = (Run::new(&args.run)?, args.run.read.options());
    if let (Some(output), [scene]) = (&args.output, &args.scenes[..]) {
        run.bake(scene, output, || Ok(Scene::read(scene, options)?));
    }
    if let Some(folder) = &args.out_dir {
        bake_batch(&mut run, args, folder)?;
    }
    run.finish()
}

fn bake_batch(run: &mut Run, args: &BakeArgs, folder: &Path) -> Result<()> {
    let options = args.run.read.options();
    std::fs::create_dir_all(folder)
        .map_err(|error| format!("{}: cannot create it: {error}", folder.display()))?;
    let inputs = inputs_in(folder, &args.scenes, options)?;
    // By the output's name in lower case, since many file systems see no difference.
    let mut claimed = HashMap::new();
    for (number, path) in (1..).zip(&args.scenes) {
        messages::progress(format!("[{number}/{}] {}", args.scenes.len(), path.display()));
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!(".{}", args.format));
        let owner = *claimed.entry(name.to_string_lossy().to_lowercase()).or_insert(path);
        let output = folder.join(name);
        run.bake(path, &output, || {
            if output.is_symlink() {
                let output = output.display();
                return Err(format!(
                    "{output}: this is a link; remove it, or name it with --output to write through it"
                )
                .into());
            }
            if owner != path {
                let (path, owner) = (path.display(), owner.display());
                return Err(format!("{path}: its output would replace that of {owner}; rename one").into());
            }
            let mut scene = Scene::read(path, options)?;
            scene.protect(&inputs);
            Ok(scene)
        });
    }
    let failed: Vec<&str> = run.failures().map(|report| report.input.as_str()).collect();
    let summary = format!(
        "baked {} of {}",
        args.scenes.len() - failed.len(),
        counted(args.scenes.len(), "scene", "scenes")
    );
    messages::say(if failed.is_empty() {
        summary
    } else {
        format!("{summary}; failed: {}", failed.join(", "))
    });
    Ok(())
}

/// The files in a folder that any of the scenes read, so that one scene cannot replace another's.
fn inputs_in(folder: &Path, scenes: &[PathBuf], options: ReadOptions) -> Result<BTreeSet<PathBuf>> {
    let (folder, mut inputs) = (folder.canonicalize()?, BTreeSet::new());
    if scenes.len() > 1 && folder.read_dir()?.next().is_some() {
        messages::progress("checking the inputs");
        // A scene that cannot be read is reported in its turn.
        for scene in scenes.iter().filter_map(|scene| Scene::read(scene, options).ok()) {
            inputs.extend(scene.inputs().iter().filter(|input| input.parent() == Some(&folder)).cloned());
        }
    }
    Ok(inputs)
}

/// Any number of bakes on one back end.
struct Run {
    baker: Baker,
    prints_json: bool,
    reports: Vec<Report>,
}

impl Run {
    fn new(args: &RunArgs) -> Result<Self> {
        Ok(Self { baker: Baker::new(args.backend.into())?, prints_json: args.json, reports: Vec::new() })
    }

    /// Bakes one scene and tells the user how that went.
    fn bake(&mut self, input: &Path, output: &Path, read: impl FnOnce() -> Result<Scene>) {
        let mut report = Report::new(input, output);
        report.error = self.try_bake(output, read, &mut report).err().map(|error| error.to_string());
        report.notes.iter().for_each(messages::warning);
        for bend in &report.bends {
            messages::warn_of_bend(&bend.name, bend.warnings.iter().map(|warning| &warning.message));
        }
        match &report.error {
            Some(error) => messages::error(error),
            None => messages::say(format!(
                "wrote {}: {}, {}, {} ({})",
                report.output,
                counted(report.bends.len(), "bend", "bends"),
                counted(report.copies() as usize, "copy", "copies"),
                counted(report.vertices as usize, "vertex", "vertices"),
                self.baker,
            )),
        }
        self.reports.push(report);
    }

    fn try_bake(
        &mut self,
        output: &Path,
        read: impl FnOnce() -> Result<Scene>,
        report: &mut Report,
    ) -> Result<()> {
        let start = Instant::now();
        let scene = read()?;
        report.seconds.read = start.elapsed().as_secs_f64();
        report.notes.extend(scene.notes().map(String::from));
        let written = scene.bake_to(output, &mut self.baker)?;
        report.seconds.bake = start.elapsed().as_secs_f64() - report.seconds.read;
        report.notes.extend_from_slice(&written.notes);
        if written.objects.is_empty() {
            report.notes.push(format!(
                "{}: the output is empty; add to the scene's \"bends\", or give them room for a copy",
                report.input
            ));
        }
        report.add_objects(&scene, &written)
    }

    fn failures(&self) -> impl Iterator<Item = &Report> {
        self.reports.iter().filter(|report| report.error.is_some())
    }

    fn finish(self) -> Result<ExitCode> {
        if self.prints_json {
            print_json(&self.baker, &self.reports)?;
        }
        Ok(if self.failures().next().is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
