// The third stage for strands: a sample for each cross-section of each copy, a thread to each. This is the
// twin of src/reference/section.rs.

alias Counter = atomic<u32>;

@group(0) @binding(1) var<storage, read> table: array<vec4u>;
// Of the span, for each of the mesh's groups.
@group(0) @binding(2) var<storage, read> fractions: array<f32>;
@group(0) @binding(3) var<storage, read_write> samples: array<Sample>;
@group(0) @binding(4) var<storage, read_write> visible: Visible;

// Keeps the stretch of an absurdly thin mesh finite.
const MAX_STRETCH: f32 = 1e15;
// A sample's flags hold a stamp from this bit up, which tells whose vertices were last written.
const STAMP_SHIFT: u32 = 9;

fn stretch_of(copy_length: f32) -> f32 {
    return min(copy_length / params.span, MAX_STRETCH);
}

fn bent_section(strand: Strand, copy: f32, fraction: f32) -> Sample {
    let at = place(strand, copy + fraction, AFTER);
    let pose = pose_at(at);
    // A copy that ends at a node has the next one's pose there, so that they meet, but its own curve's rates.
    var own = at;
    if fraction == 1 {
        own = place(strand, copy + 1, BEFORE);
    }
    // Past its ends, a strand goes straight on.
    var change: Rates;
    if copy + fraction >= 0 && copy + fraction <= f32(params.copies) {
        change = rates_at(own.row, select(0.5, pose.x, own.row == at.row), pose.rotation);
    }
    var section: Sample;
    section.center = pose.node + pose.offset;
    section.stretch = stretch_of(own.copy_length);
    section.rotation = pose.rotation;
    section.scale = pose.scale;
    section.taper = change.taper * section.stretch;
    section.spin = change.spin * section.stretch;
    section.distance = at.distance;
    return section;
}

// A rigid copy has both ends of its span on the strand, and the frame and scale from halfway between.
fn rigid_section(strand: Strand, copy: f32, fraction: f32) -> Sample {
    let start = place(strand, copy, AFTER);
    let end = place(strand, copy + 1, AFTER);
    let first = pose_at(start);
    let last = pose_at(end);
    let middle = pose_at(place_at_distance(strand, 0.5 * (start.distance + end.distance), AFTER));
    let chord = (last.node - first.node) + (last.offset - first.offset);
    let size = length(chord);
    var section: Sample;
    section.center = (first.node + first.offset) * (1 - fraction) + (last.node + last.offset) * fraction;
    section.stretch = stretch_of(size);
    section.rotation = turned(middle.rotation, select(vec3f(), chord / max(size, MIN_CHORD), size >= MIN_CHORD));
    section.scale = middle.scale;
    section.distance = start.distance * (1 - fraction) + end.distance * fraction;
    return section;
}

fn section_at(strand: Strand, copy: f32, fraction: f32) -> Sample {
    let bent_fraction = select(fraction, saturate(fraction), has(HAS_RIGID_OVERHANG));
    var section: Sample;
    if IS_RIGID {
        section = rigid_section(strand, copy, bent_fraction);
    } else {
        section = bent_section(strand, copy, bent_fraction);
    }
    if bent_fraction != fraction {
        let overhang = (fraction - bent_fraction) * params.span;
        section.center += rotate(section.rotation, X_AXIS) * overhang;
        section.stretch = 1;
        section.taper = vec2f();
        section.spin = vec3f();
        section.distance += overhang;
    }
    return section;
}

fn list_as_visible(strand: u32) {
    var slot = atomicAdd(&visible.count, 1u);
    // With no mask they keep their order.
    if !has(HAS_MASK) {
        slot = params.page_start + strand;
    }
    visible.words[DRAW_WORDS * visible.draws + slot] = params.page_start + strand;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sample(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.x;
    let strand = index / (params.copies * params.groups);
    let within = index - strand * params.copies * params.groups;
    let copy = within / params.groups;
    let group = within - copy * params.groups;
    if strand >= params.strand_count {
        return;
    }
    if has(HAS_MASK) && table[params.mask_row + strand / 4][strand % 4] != 0 {
        if group == 0 {
            samples[index].exact = SKIPPED;
        }
        return;
    }
    if has(LISTS_VISIBLE) && within == 0 {
        list_as_visible(strand);
    }

    let record = load_record(strand);
    // A strand that draws nothing has all its vertices at the origin.
    var section: Sample;
    section.rotation = IDENTITY;
    if record.count > 0 {
        let measured = Strand(first_row_of_node(strand, 0), record.count - 1, record.length);
        section = section_at(measured, f32(copy), fractions[group]);
    }
    if group == 0 {
        // STRANDS is set so that it differs from a buffer that has never been written.
        let stamp = ((record.epoch + params.generation) << STAMP_SHIFT) | STRANDS;
        section.exact = stamp | select(0u, FRESH, (samples[index].exact & ~FRESH) != stamp);
    }
    samples[index] = section;
}
