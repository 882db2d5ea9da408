//! One update's uploads, packed into staging buffers.

use std::ops::Range;

use super::driver::{BufferCopy, Driver, MAP_ALIGNMENT};
use crate::error::Result;

/// Some bytes of one of [`Uploads::staging`].
#[derive(Clone)]
pub(super) struct Staged {
    pub buffer: usize,
    pub bytes: Range<u64>,
}

pub(super) struct Uploads<D: Driver> {
    max_buffer_bytes: u64,
    pub staging: Vec<D::Buffer>,
    pub copies: Vec<BufferCopy<D::Buffer>>,
    /// The bytes reserved: of the last staging buffer, and in all.
    used: u64,
    total: u64,
    /// The bytes that are expected to follow, which a new buffer is made large enough for. Until that is
    /// known, it is as many as the last update had.
    left: u64,
}

impl<D: Driver> Uploads<D> {
    pub fn new(max_buffer_bytes: u64) -> Self {
        Self { max_buffer_bytes, staging: Vec::new(), copies: Vec::new(), used: 0, total: 0, left: 0 }
    }

    /// States the sizes of the uploads to come, so that they can share as few buffers as may be.
    pub fn expect(&mut self, sizes: impl Iterator<Item = u64>) {
        self.left = sizes.map(|size| size.next_multiple_of(MAP_ALIGNMENT)).sum();
    }

    /// Finds room for an upload, which the caller must fill.
    pub fn reserve(&mut self, driver: &D, size: u64) -> Staged {
        let padded = size.next_multiple_of(MAP_ALIGNMENT);
        if self.staging.last().is_none_or(|buffer| self.used + padded > D::buffer_size(buffer)) {
            self.staging.push(driver.staging_buffer(self.left.max(padded).min(self.max_buffer_bytes)));
            self.used = 0;
        }
        let bytes = self.used..self.used + size;
        (self.used, self.total, self.left) =
            (self.used + padded, self.total + padded, self.left.saturating_sub(padded));
        Staged { buffer: self.staging.len() - 1, bytes }
    }

    /// Finds room for some bytes, and puts them there.
    pub fn stage(&mut self, driver: &D, bytes: &[u8]) -> Result<Staged> {
        let staged = self.reserve(driver, bytes.len() as u64);
        D::write(&mut D::map(&self.staging[staged.buffer], staged.bytes.clone())?, 0, bytes);
        Ok(staged)
    }

    /// Has what was staged copied to a byte of a buffer.
    pub fn send(&mut self, Staged { buffer, bytes }: Staged, destination: &D::Buffer, offset: u64) {
        self.copies.push(BufferCopy {
            source: self.staging[buffer].clone(),
            bytes,
            destination: destination.clone(),
            offset,
        });
    }

    pub fn clear(&mut self) {
        self.staging.clear();
        self.copies.clear();
        self.left = std::mem::take(&mut self.total);
    }
}
