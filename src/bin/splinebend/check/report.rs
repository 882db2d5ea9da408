//! What a check found, for people and for `--json`.

use std::io::Write;

use serde::Serialize;
use splinebend::Deviation;
use splinebend::wgpu_30::wgpu;

use crate::Result;
use crate::messages::escaped;

#[derive(Default, Serialize)]
pub struct Report {
    pub passed: bool,
    /// What stopped any adapter from being checked.
    pub error: Option<String>,
    pub adapters: Vec<AdapterReport>,
}

#[derive(Default, Serialize)]
pub struct AdapterReport {
    pub name: String,
    pub backend: String,
    driver: String,
    is_software: bool,
    /// The same in words, with how it was timed.
    pub description: String,
    pub passed: bool,
    /// What stopped its check.
    pub error: Option<String>,
    pub cases: Vec<CaseReport>,
    pub speeds: Vec<Speed>,
}

/// The worst of all that one case compared. An error that is not finite is null in JSON.
#[derive(Default, Serialize)]
pub struct CaseReport {
    name: String,
    pub passed: bool,
    vertices: usize,
    /// The position that is furthest towards, or past, the error that it is allowed.
    position_error: f64,
    position_allowed: f64,
    normal_degrees: f64,
    tangent_degrees: f64,
    /// The first thing that was wrong.
    mismatch: Option<String>,
}

/// Medians for one frame.
#[derive(Serialize)]
pub struct Speed {
    pub name: &'static str,
    pub vertices: u64,
    pub bytes: u64,
    pub microseconds: f64,
    /// What a plain copy of as many bytes takes.
    pub copy_microseconds: f64,
}

impl CaseReport {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), passed: true, ..Self::default() }
    }

    pub fn add(&mut self, deviation: &Deviation) {
        let Deviation { position, normal, tangent, .. } = *deviation;
        self.vertices += deviation.found_vertices;
        if self.position_allowed == 0.0
            || position.error * self.position_allowed > self.position_error * position.tolerance
        {
            (self.position_error, self.position_allowed) = (position.error, position.tolerance);
        }
        self.normal_degrees = self.normal_degrees.max(normal.error.to_degrees());
        self.tangent_degrees = self.tangent_degrees.max(tangent.error.to_degrees());
        self.require(deviation.is_within_tolerance(), || deviation.to_string());
    }

    pub fn require(&mut self, holds: bool, mismatch: impl FnOnce() -> String) {
        if !holds && std::mem::replace(&mut self.passed, false) {
            self.mismatch = Some(mismatch());
        }
    }
}

impl AdapterReport {
    pub fn new(info: &wgpu::AdapterInfo) -> Self {
        Self {
            name: info.name.clone(),
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            is_software: info.device_type == wgpu::DeviceType::Cpu,
            description: format!("{} ({})", info.name, info.backend),
            ..Self::default()
        }
    }

    pub fn print(&self) -> Result<()> {
        let mut out = std::io::stdout().lock();
        writeln!(out, "{}", escaped(&self.description))?;
        let width = self.cases.iter().map(|case| escaped(&case.name).chars().count()).fold(10, usize::max);
        writeln!(out, "  {:width$}  position (allowed)   normal  tangent", "worst of")?;
        for case in &self.cases {
            let CaseReport { position_error, position_allowed, normal_degrees, tangent_degrees, .. } = case;
            let verdict =
                case.mismatch.as_ref().map_or("ok".into(), |mismatch| format!("MISMATCH: {mismatch}"));
            let (name, allowed) = (escaped(&case.name), format!("({position_allowed:.1e})"));
            writeln!(
                out,
                "  {name:width$}  {position_error:8.1e} {allowed:9} {normal_degrees:7.3}° {tangent_degrees:7.3}°  {verdict}"
            )?;
        }
        for &Speed { name, vertices, bytes, microseconds, copy_microseconds } in &self.speeds {
            let [own, copy] = [microseconds, copy_microseconds].map(|time| bytes as f64 / time / 1e3);
            let (milliseconds, percent) = (microseconds / 1e3, 100.0 * own / copy);
            writeln!(
                out,
                "  {name}: {vertices} vertices in {milliseconds:.3} ms; {own:.1} GB/s written, {percent:.0}% of a copy's {copy:.1}"
            )?;
        }
        match &self.error {
            Some(error) => writeln!(out, "FAILED: {}", escaped(error))?,
            None => writeln!(out, "{}", if self.passed { "passed" } else { "FAILED" })?,
        }
        Ok(())
    }
}

impl Report {
    pub fn print_json(&self) -> Result<()> {
        Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(self)?)?)
    }
}
