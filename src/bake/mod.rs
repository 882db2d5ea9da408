//! Headless use: from meshes and splines to vertices in memory, with no wgpu in the caller's code.

mod baked;
mod collector;
mod deviation;
#[cfg(feature = "headless")]
mod gpu;
mod parts;
#[cfg(feature = "headless")]
mod poller;

use std::fmt;

pub use baked::Baked;
use collector::Collector;
pub use deviation::{Deviation, Worst};
use parts::Parts;

use crate::bend::{Bend, BendId, BendSet, VertexLayout, Write};
use crate::cpu::{UnitLength, Writer, write_reference};
use crate::error::{Error, Result};
#[cfg(feature = "headless")]
use crate::gpu::open::block_on;
use crate::mesh::{BUNDLE_VERTICES, Mesh};
use crate::spline::Spline;

/// Bytes of output that the CPU back ends produce at a time: few enough to stay in cache.
const CPU_BATCH_BYTES: usize = 4 << 20;

/// Bends a mesh along a spline, on the fastest back end.
pub fn bake(mesh: &Mesh, spline: &Spline, bend: Bend) -> Result<Baked> {
    Baker::new(Backend::Auto)?.bake(mesh, spline, bend)
}

/// What computes a bake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The fastest for vertices that end up in main memory. That is `Cpu`: just uploading a mesh and
    /// reading the result back takes longer than bending it there.
    #[default]
    Auto,
    /// The compute shader, on any adapter, a software one too. It needs the `headless` feature.
    Gpu,
    /// SIMD, and threads if the `rayon` feature is on.
    Cpu,
    /// The definition in plain scalar f64, for checking the others. Slow.
    Reference,
}

enum Engine {
    Cpu,
    Reference,
    #[cfg(feature = "headless")]
    Gpu(Box<gpu::Gpu>),
}

/// Bakes any number of bends on one back end, which it keeps open.
///
/// # Without blocking
///
/// Each method that may wait for the GPU has an `_async` twin, which gives the same result. In a
/// browser, [`Backend::Gpu`] works only through those; the others give [`Error::CannotBlock`].
///
/// The futures need no particular executor, and are `Send` except in a browser. Dropping one
/// abandons its bake and leaves the baker usable. Only waiting is asynchronous: sampling the spline,
/// and all the work of a CPU back end, is done by the thread that polls.
///
/// ```
/// # use splinebend::*;
/// async fn bake_on_gpu(mesh: &Mesh, spline: &Spline) -> Result<Baked> {
///     Baker::new_async(Backend::Gpu).await?.bake_async(mesh, spline, Bend::default()).await
/// }
/// ```
pub struct Baker(Engine);

/// Consecutive vertices of one bend, from [`Baker::stream`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The bend.
    pub bend: BendId,
    /// The point that the positions are relative to.
    pub origin: [f64; 3],
    /// How many of the bend's vertices came before these.
    pub first_vertex: u64,
    /// The vertices, in the layout asked for. Bytes that no attribute covers have no meaning.
    pub bytes: &'a [u8],
}

impl Baker {
    /// Opens a back end. Only [`Backend::Gpu`] can fail. It honours wgpu's environment variables,
    /// such as `WGPU_BACKEND` and `WGPU_ADAPTER_NAME`.
    pub fn new(backend: Backend) -> Result<Self> {
        Ok(Self(match backend {
            Backend::Auto | Backend::Cpu => Engine::Cpu,
            Backend::Reference => Engine::Reference,
            #[cfg(feature = "headless")]
            Backend::Gpu => Engine::Gpu(Box::new(block_on(gpu::Gpu::open())?)),
            #[cfg(not(feature = "headless"))]
            Backend::Gpu => return Err(Error::NoAdapter { reason: "the `headless` feature is off".into() }),
        }))
    }

    /// [`new`](Self::new), [without blocking](Self#without-blocking).
    pub async fn new_async(backend: Backend) -> Result<Self> {
        #[cfg(feature = "headless")]
        if backend == Backend::Gpu {
            return Ok(Self(Engine::Gpu(Box::new(gpu::Gpu::open().await?))));
        }
        Self::new(backend)
    }

    /// The back end in use; never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        match self.0 {
            Engine::Cpu => Backend::Cpu,
            Engine::Reference => Backend::Reference,
            #[cfg(feature = "headless")]
            Engine::Gpu(_) => Backend::Gpu,
        }
    }

    /// Bends a mesh along a spline. The result has tangents if the mesh has.
    pub fn bake(&mut self, mesh: &Mesh, spline: &Spline, bend: Bend) -> Result<Baked> {
        Ok(self.bake_set(&set_of_one(mesh, spline, bend)?)?.remove(0))
    }

    /// [`bake`](Self::bake), [without blocking](Self#without-blocking).
    pub async fn bake_async(&mut self, mesh: &Mesh, spline: &Spline, bend: Bend) -> Result<Baked> {
        Ok(self.bake_set_async(&set_of_one(mesh, spline, bend)?).await?.remove(0))
    }

    /// Bakes every bend of a set, in the order of [`BendSet::bends`]. On the GPU they share passes.
    pub fn bake_set(&mut self, set: &BendSet) -> Result<Vec<Baked>> {
        let mut collector = Collector::new(set)?;
        self.stream(set, &collector.layout(), |batch| collector.add(batch))?;
        Ok(collector.finish())
    }

    /// [`bake_set`](Self::bake_set), [without blocking](Self#without-blocking).
    pub async fn bake_set_async(&mut self, set: &BendSet) -> Result<Vec<Baked>> {
        let mut collector = Collector::new(set)?;
        self.stream_async(set, &collector.layout(), |batch| collector.add(batch)).await?;
        Ok(collector.finish())
    }

    /// Hands `receive` every vertex of every bend in order, a batch at a time, so that a result of
    /// any size needs only a bounded amount of memory. It stops at the first error.
    pub fn stream<E: From<Error>>(
        &mut self,
        set: &BendSet,
        layout: &VertexLayout,
        mut receive: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        #[cfg(feature = "headless")]
        if let Engine::Gpu(gpu) = &mut self.0 {
            return block_on(gpu.stream(set, layout, receive));
        }
        let (stride, writer) = (layout.stride() as usize, Writer::new(layout.clone(), UnitLength::Precise));
        let mut bytes = Vec::new();
        let most = (CPU_BATCH_BYTES / stride).next_multiple_of(BUNDLE_VERTICES);
        for bend in set.bends() {
            for part in Parts::new(set, bend, most)? {
                bytes.resize(part.len() * stride, 0);
                let (placements, vertices) = (part.placements.clone(), part.vertices.clone());
                if matches!(self.0, Engine::Reference) {
                    write_reference(&part.view, placements, vertices, layout, &mut bytes);
                } else {
                    writer.write(&part.view, placements, vertices, Write::Fresh, &mut bytes);
                }
                receive(part.batch(&bytes))?;
            }
        }
        Ok(())
    }

    /// [`stream`](Self::stream), [without blocking](Self#without-blocking).
    pub async fn stream_async<E: From<Error>>(
        &mut self,
        set: &BendSet,
        layout: &VertexLayout,
        receive: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        #[cfg(feature = "headless")]
        if let Engine::Gpu(gpu) = &mut self.0 {
            return gpu.stream(set, layout, receive).await;
        }
        self.stream(set, layout, receive)
    }
}

fn set_of_one(mesh: &Mesh, spline: &Spline, bend: Bend) -> Result<BendSet> {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(mesh.clone()), set.add_spline(spline.clone()));
    set.add_bend(mesh, spline, bend)?;
    Ok(set)
}

impl fmt::Display for Baker {
    /// The back end's name, and its adapter if it has one.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Engine::Cpu => formatter.write_str("cpu"),
            Engine::Reference => formatter.write_str("reference"),
            #[cfg(feature = "headless")]
            Engine::Gpu(gpu) => write!(formatter, "gpu: {}", gpu.adapter),
        }
    }
}

impl fmt::Debug for Baker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Baker({self})")
    }
}
