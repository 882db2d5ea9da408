//! Choosing a back end, and baking on it.

use std::fmt;

use super::baked::Baked;
use super::collector::Collector;
use super::cpu;
#[cfg(feature = "headless")]
use super::gpu;
use super::passes::Batch;
use crate::bend::Bend;
use crate::error::{Error, Result};
#[cfg(feature = "headless")]
use crate::gpu::open::block_on;
use crate::layout::VertexLayout;
use crate::mesh::Mesh;
use crate::set::BendSet;
use crate::spline::Spline;

/// Bends a mesh along a spline on the fastest back end, and returns the vertices. It needs no GPU.
///
/// # Errors
///
/// - One of the [errors of a bend](Bend#errors) if its settings are not valid for the mesh.
/// - [`Error::TooLarge`] if there would be more than 100 million vertices.
/// - [`Error::OutOfMemory`] if they cannot be allocated.
pub fn bake(mesh: &Mesh, spline: &Spline, bend: Bend) -> Result<Baked> {
    Baker::new(Backend::Auto)?.bake(mesh, spline, bend)
}

/// What computes a bake. Give one to [`Baker::new`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The fastest for vertices that end up in main memory. That is `Cpu`: just uploading a mesh and
    /// reading the result back takes longer than bending it there.
    #[default]
    Auto,
    /// Runs the compute shader, on any adapter, a software one too. It needs the `headless` feature.
    Gpu,
    /// Uses SIMD, and threads if the `rayon` feature is on.
    Cpu,
    /// Follows the definition in plain scalar f64. It is slow, and is for checking the others.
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
/// ```
/// # use splinebend::*;
/// let mut baker = Baker::new(Backend::Cpu)?;
/// let plank = Mesh::new(Profile::cuboid(2.0, 0.1).extrude()?)?; // 1 long
/// for length in [3, 8] {
///     let bridge = Spline::new([[0.0, 0.0, 0.0], [length as f64, 0.0, 0.0]].map(Node::new))?;
///     assert_eq!(baker.bake(&plank, &bridge, Bend::new(Fill::Fit { count: None }))?.copies, length);
/// }
/// # Ok::<(), Error>(())
/// ```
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

impl Baker {
    /// Opens a back end. [`Backend::Gpu`] honours wgpu's environment variables, such as `WGPU_BACKEND` and
    /// `WGPU_ADAPTER_NAME`.
    ///
    /// # Errors
    ///
    /// Only [`Backend::Gpu`] can fail:
    ///
    /// - [`Error::NoAdapter`] if no adapter with compute shaders can be opened, or the `headless` feature is off.
    /// - [`Error::DeviceFailed`] if the thread that waits for the device cannot be started.
    /// - [`Error::CannotBlock`] in a browser.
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

    /// Opens a back end as [`new`](Self::new) does, but [without blocking](Self#without-blocking).
    ///
    /// # Errors
    ///
    /// [`Error::NoAdapter`] or [`Error::DeviceFailed`] if [`Backend::Gpu`] cannot be opened.
    pub async fn new_async(backend: Backend) -> Result<Self> {
        #[cfg(feature = "headless")]
        if backend == Backend::Gpu {
            return Ok(Self(Engine::Gpu(Box::new(gpu::Gpu::open().await?))));
        }
        Self::new(backend)
    }

    /// Returns the back end in use, which is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        match self.0 {
            Engine::Cpu => Backend::Cpu,
            Engine::Reference => Backend::Reference,
            #[cfg(feature = "headless")]
            Engine::Gpu(_) => Backend::Gpu,
        }
    }

    /// Bends a mesh along a spline, and returns the vertices. They have tangents if the mesh has.
    ///
    /// # Errors
    ///
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    /// - Any error of [`bake_set`](Self::bake_set), such as [`Error::TooLarge`] for more than 100 million vertices.
    pub fn bake(&mut self, mesh: &Mesh, spline: &Spline, bend: Bend) -> Result<Baked> {
        Ok(self.bake_set(&set_of_one(mesh, spline, bend)?)?.remove(0))
    }

    /// Bends a mesh along a spline as [`bake`](Self::bake) does, but [without blocking](Self#without-blocking).
    ///
    /// # Errors
    ///
    /// Those of [`bake`](Self::bake), except for [`Error::CannotBlock`].
    pub async fn bake_async(&mut self, mesh: &Mesh, spline: &Spline, bend: Bend) -> Result<Baked> {
        Ok(self.bake_set_async(&set_of_one(mesh, spline, bend)?).await?.remove(0))
    }

    /// Bakes every bend of a set, and returns one result for each in the order of [`BendSet::bends`]. On the GPU
    /// they share passes.
    ///
    /// # Errors
    ///
    /// - [`Error::TooLarge`] if there are more than 100 million vertices in all. [`stream`](Self::stream) has no
    ///   such limit.
    /// - [`Error::OutOfMemory`] if the results cannot be allocated.
    /// - On the GPU, the errors that [`stream`](Self::stream) gives there.
    pub fn bake_set(&mut self, set: &BendSet) -> Result<Vec<Baked>> {
        let mut collector = Collector::new(set)?;
        self.stream(set, &collector.layout(), |batch| collector.add(batch))?;
        Ok(collector.finish())
    }

    /// Bakes every bend of a set as [`bake_set`](Self::bake_set) does, but
    /// [without blocking](Self#without-blocking).
    ///
    /// # Errors
    ///
    /// Those of [`bake_set`](Self::bake_set), except for [`Error::CannotBlock`].
    pub async fn bake_set_async(&mut self, set: &BendSet) -> Result<Vec<Baked>> {
        let mut collector = Collector::new(set)?;
        self.stream_async(set, &collector.layout(), |batch| collector.add(batch)).await?;
        Ok(collector.finish())
    }

    /// Hands `receive` every vertex of every bend in order and in this layout, a batch at a time, so that a result
    /// of any size needs only a bounded amount of memory.
    ///
    /// # Errors
    ///
    /// It stops at the first error, which may come after some batches have been handed over:
    ///
    /// - Whatever `receive` returns.
    /// - [`Error::InvalidLayout`] if a bend's UVs do not fit the layout's format for them.
    /// - [`Error::TooLarge`] if a bend has too many copies to count, or on the GPU if its samples do not fit the
    ///   device.
    /// - On the GPU, [`Error::NoCompute`] if the device's limits are too low, [`Error::DeviceFailed`] if it is lost
    ///   or runs out of memory, and [`Error::CannotBlock`] in a browser.
    pub fn stream<E: From<Error>>(
        &mut self,
        set: &BendSet,
        layout: &VertexLayout,
        receive: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        match &mut self.0 {
            Engine::Cpu => cpu::stream(set, layout, receive),
            Engine::Reference => cpu::stream_reference(set, layout, receive),
            #[cfg(feature = "headless")]
            Engine::Gpu(gpu) => block_on(gpu.stream(set, layout, receive)),
        }
    }

    /// Hands `receive` every vertex as [`stream`](Self::stream) does, but
    /// [without blocking](Self#without-blocking).
    ///
    /// # Errors
    ///
    /// Those of [`stream`](Self::stream), except for [`Error::CannotBlock`].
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
    // The copy takes the table with it, so a spline that is baked many times is measured once.
    spline.measured();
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
