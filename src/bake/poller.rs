//! Waiting for a device to finish, without holding up the caller's thread.
//!
//! Native wgpu completes a mapping only inside `Device::poll`, which either blocks or must be called
//! over and over. So a thread blocks in it. A browser does this for itself.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use futures_channel::oneshot;

use crate::error::{Error, Result};
use crate::gpu::versions::wgpu_30::wgpu;

type Reply = oneshot::Sender<Result<()>>;

/// The thread and its requests; none in a browser.
pub(super) struct Poller(Option<(JoinHandle<()>, mpsc::Sender<Reply>)>);

impl Poller {
    #[cfg(target_family = "wasm")]
    pub fn new(_: &wgpu::Device) -> Result<Self> {
        Ok(Self(None))
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        let (device, (requests, replies)) = (device.clone(), mpsc::channel::<Reply>());
        let thread = thread::Builder::new().name("splinebend poller".into()).spawn(move || {
            for reply in replies {
                // Nobody listens if the bake was abandoned.
                drop(reply.send(device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(failed)));
            }
        });
        Ok(Self(Some((thread.map_err(failed)?, requests))))
    }

    /// After this, every mapping that has been asked for is sure to call back.
    pub async fn poll(&self) -> Result<()> {
        let Some((_, requests)) = &self.0 else { return Ok(()) };
        let (reply, answer) = oneshot::channel();
        // The thread ends early only if wgpu panics in it. That drops the reply, sent or not.
        drop(requests.send(reply));
        answer.await.map_err(|_| failed("the device could not be polled"))?
    }
}

impl Drop for Poller {
    /// Joins the thread, so that it is not still inside the driver when the process ends.
    fn drop(&mut self) {
        let Some((poller, requests)) = self.0.take() else { return };
        drop(requests);
        // An executor may run a task on the thread that wakes it.
        if poller.thread().id() != thread::current().id() {
            drop(poller.join());
        }
    }
}

pub(super) fn failed(reason: impl ToString) -> Error {
    Error::DeviceFailed { reason: reason.to_string() }
}
