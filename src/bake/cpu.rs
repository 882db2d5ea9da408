//! Baking on the CPU: through the pipeline, or by the reference.

use super::passes::{Batch, Portion, passes};
use crate::error::{Error, Result};
use crate::layout::VertexLayout;
use crate::mesh::BUNDLE_VERTICES;
use crate::pipeline::{Task, UnitLength, VertexRange, Writer};
use crate::reference;
use crate::set::BendSet;

/// Bytes of output in one pass: few enough to stay in cache.
const PASS_BYTES: usize = 4 << 20;

pub(super) fn stream<E: From<Error>>(
    set: &BendSet,
    layout: &VertexLayout,
    receive: impl FnMut(Batch) -> Result<(), E>,
) -> Result<(), E> {
    let writer = Writer::new(layout.clone(), UnitLength::Precise);
    let task = |(bend, portion): (usize, &Portion)| Task {
        key: VertexRange::fresh(bend, portion.vertices.start as u32),
        from: portion.from,
        copies: portion.copies,
        offset: portion.bytes(writer.stride()).start,
        copy_size: portion.vertices.len() * writer.stride(),
    };
    stream_passes(set, layout, receive, |pass, bytes| {
        writer.write(
            &Vec::from_iter(pass.iter().enumerate().map(task)),
            |portion| pass[portion].inputs,
            bytes,
        );
    })
}

pub(super) fn stream_reference<E: From<Error>>(
    set: &BendSet,
    layout: &VertexLayout,
    receive: impl FnMut(Batch) -> Result<(), E>,
) -> Result<(), E> {
    stream_passes(set, layout, receive, |pass, bytes| {
        for portion in pass {
            let (bend, bytes) =
                (portion.inputs.measured(), &mut bytes[portion.bytes(layout.stride() as usize)]);
            reference::write_vertices(
                &bend,
                bend.placements_from(portion.from),
                portion.vertices.clone(),
                layout,
                bytes,
            );
        }
    })
}

/// Has `write` fill the bytes of each pass, and hands them on.
fn stream_passes<E: From<Error>>(
    set: &BendSet,
    layout: &VertexLayout,
    mut receive: impl FnMut(Batch) -> Result<(), E>,
    write: impl Fn(&[Portion], &mut [u8]),
) -> Result<(), E> {
    let (stride, mut bytes) = (layout.stride() as usize, Vec::new());
    set.bends().try_for_each(|bend| set.inputs(bend.0.slot).check_layout(layout))?;
    // A portion of one copy must start with a bundle.
    for pass in passes(set, (PASS_BYTES / stride).next_multiple_of(BUNDLE_VERTICES))? {
        bytes.resize(pass.iter().map(Portion::len).sum::<usize>() * stride, 0);
        write(&pass, &mut bytes);
        pass.iter().try_for_each(|portion| receive(portion.batch(&bytes, stride)))?;
    }
    Ok(())
}
