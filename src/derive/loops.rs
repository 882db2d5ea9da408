//! Trimming the loops that an offset line ties on the inside of a turn.
//!
//! In each loop the line runs backwards for a while, against its source. What lies outside all loops touches the
//! rest only where a loop starts. So a walk along the line turns off at the first crossing that it meets, if some
//! of what it then skips runs backwards. The line is a function of one parameter, whose whole part counts segments.

use glam::{DVec3, Vec3Swizzles};

use super::segment::Segment;
use crate::bend::Side;
use crate::error::{Error, Result};
use crate::plan_index::PlanIndex;
use crate::spline::Spline;

const CHORDS_PER_CURVE: u32 = 8;
/// A loop is at most this many times as long as its backward part. In a longer one the source crosses itself.
const MAX_LOOP: f64 = 32.0;
/// Chords cross if they pass within this fraction of the loop's length.
const MAX_GAP: f64 = 0.125;
/// How many places of a closed line are tried as the walk's start. One is outside all loops if the source is nowhere
/// nearer than this fraction of its offset.
const STARTS_TO_TRY: usize = 64;
const CLEAR: f64 = 0.999;
const NEWTON_STEPS: u32 = 6;
/// A smaller part of a segment is rounding.
const MIN_PART: f64 = 1e-9;

/// What is left of an offset line of `source`.
pub(super) fn trim_loops(source: &Spline, segments: Vec<Segment>) -> Result<Vec<Segment>> {
    let mut line = Line::new(source, &segments);
    if line.chords.iter().all(|chord| !chord.is_backward) {
        return Ok(segments);
    }
    let is_closed = source.options().closed;
    if is_closed {
        line.start_outside_loops(source)?;
    }
    let mut ranges = line.walk();
    let lap = segments.len() as f64;
    if let [first, .., last] = &mut ranges[..]
        && is_closed
        && last[1] - first[0] > lap - MIN_PART
    {
        last[1] = first[1] + lap;
        ranges.remove(0);
    }
    let mut kept = line.parts(&ranges);
    if is_closed {
        let first = (0..kept.len()).min_by_key(|&part| kept[part].0).unwrap_or(0);
        kept.rotate_left(first);
    }
    if kept.len() <= usize::from(is_closed) {
        Err(Error::NothingLeft)
    } else {
        Ok(kept.into_iter().map(|(_, part)| part).collect())
    }
}

#[derive(Clone, Copy)]
struct Chord {
    ends: [DVec3; 2],
    parameters: [f64; 2],
    /// The source's point and tangent beside its middle.
    center: DVec3,
    tangent: DVec3,
    is_backward: bool,
}

impl Chord {
    fn vector(&self) -> DVec3 {
        self.ends[1] - self.ends[0]
    }

    fn parameter(&self, fraction: f64) -> f64 {
        self.parameters[0] + (self.parameters[1] - self.parameters[0]) * fraction.clamp(0.0, 1.0)
    }
}

struct Line<'a> {
    segments: &'a [Segment],
    /// In the order of the walk.
    chords: Vec<Chord>,
}

impl<'a> Line<'a> {
    fn new(source: &Spline, segments: &'a [Segment]) -> Self {
        let mut chords = Vec::new();
        for (index, segment) in segments.iter().enumerate() {
            let bezier = segment.bezier();
            let count = if bezier.is_straight() { 1 } else { CHORDS_PER_CURVE };
            for range in
                (0..count).map(|chord| [chord, chord + 1].map(|end| f64::from(end) / f64::from(count)))
            {
                let pose =
                    source.measured().pose(segment.source_at(range[0].midpoint(range[1])), Side::After);
                let (ends, tangent) = (range.map(|t| bezier.point(t)), pose.rotation * DVec3::X);
                let is_backward = (ends[1] - ends[0]).dot(tangent) < 0.0;
                chords.push(Chord {
                    ends,
                    parameters: range.map(|t| index as f64 + t),
                    center: pose.center,
                    tangent,
                    is_backward,
                });
            }
        }
        Self { segments, chords }
    }

    /// Makes a closed line start and end at the middle of a chord that no loop holds.
    fn start_outside_loops(&mut self, source: &Spline) -> Result<()> {
        let (mut middles, mut passed) = (Vec::new(), 0);
        for run in self.chords.chunk_by(|a, b| a.is_backward == b.is_backward) {
            let length: f64 = run.iter().map(|chord| chord.vector().length()).sum();
            let mut left = length / 2.0;
            let middle = run.iter().position(|chord| {
                left -= chord.vector().length();
                left <= 0.0
            });
            middles.extend(middle.filter(|_| !run[0].is_backward).map(|middle| (length, passed + middle)));
            passed += run.len();
        }
        middles.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_clear = |&chord: &usize| {
            let point = self.at(self.chords[chord].parameter(0.5)).0;
            let gap = |station: crate::Station| point.distance(station.position.into());
            source
                .nearest(point)
                .is_ok_and(|station| gap(station) >= CLEAR * point.distance(self.chords[chord].center))
        };
        let first = middles
            .iter()
            .take(STARTS_TO_TRY)
            .map(|&(_, chord)| chord)
            .find(is_clear)
            .ok_or(Error::NothingLeft)?;

        let (whole, lap) = (self.chords[first], self.segments.len() as f64);
        let (middle, point) = (whole.parameter(0.5), whole.ends[0].midpoint(whole.ends[1]));
        self.chords[first] =
            Chord { ends: [point, whole.ends[1]], parameters: [middle, whole.parameters[1]], ..whole };
        self.chords.insert(
            first,
            Chord { ends: [whole.ends[0], point], parameters: [whole.parameters[0], middle], ..whole },
        );
        self.chords[..=first]
            .iter_mut()
            .for_each(|chord| chord.parameters = chord.parameters.map(|end| end + lap));
        self.chords.rotate_left(first + 1);
        Ok(())
    }

    /// The point and the velocity at a parameter.
    fn at(&self, parameter: f64) -> (DVec3, DVec3) {
        let bezier = self.segments[parameter as usize % self.segments.len()].bezier();
        (bezier.point(parameter.fract()), bezier.derivatives(parameter.fract())[0])
    }

    /// The ranges of parameters that are outside all loops.
    fn walk(&self) -> Vec<[f64; 2]> {
        let (finder, last) =
            (CrossingFinder::new(&self.chords), self.chords[self.chords.len() - 1].parameters[1]);
        let (mut ranges, mut from, mut chord) = (Vec::new(), self.chords[0].parameters[0], 0);
        while chord < self.chords.len() {
            let skipped = match finder.first_crossing(chord, from) {
                _ if self.chords[chord].is_backward => self.overlap(chord),
                Some(crossing) => self.refined(crossing),
                None => {
                    chord += 1;
                    continue;
                }
            };
            ranges.push([from, skipped[0]]);
            from = skipped[1];
            chord = self.chords.partition_point(|chord| chord.parameters[1] <= from).max(chord + 1);
        }
        ranges.push([from, last]);
        ranges.retain(|[from, to]| to - from > MIN_PART);
        ranges
    }

    /// Moves a crossing of two chords to where the curves are nearest, by Newton's method.
    fn refined(&self, mut crossing: [f64; 2]) -> [f64; 2] {
        let gap = |[a, b]: [f64; 2]| self.at(a).0.distance(self.at(b).0);
        for _ in 0..NEWTON_STEPS {
            let Some(steps) = nearest_approach(self.at(crossing[0]), self.at(crossing[1])) else { break };
            let next = [0, 1].map(|side| crossing[side] + steps[side]);
            if steps.iter().any(|step| step.abs() > 0.5)
                || next[0] < 0.0
                || next[0] >= next[1]
                || gap(next) >= gap(crossing)
            {
                break;
            }
            crossing = next;
        }
        crossing
    }

    /// What to skip for a backward run that has no crossing, as near an open end or at a very slight corner: all that
    /// is on the wrong side of the plane through its middle.
    fn overlap(&self, first: usize) -> [f64; 2] {
        let end = first + self.chords[first..].iter().take_while(|chord| chord.is_backward).count();
        let (start, stop) = (self.chords[first], self.chords[end - 1]);
        let (middle, normal) = (start.ends[0].midpoint(stop.ends[1]), start.tangent + stop.tangent);
        let ahead = |chord: &Chord| chord.ends.map(|end| (end - middle).dot(normal));
        let on_plane = |chord: &Chord| {
            chord.parameter(-ahead(chord)[0] / chord.vector().dot(normal).max(f64::MIN_POSITIVE))
        };
        let before = self.chords[..first].iter().rev().find(|chord| ahead(chord)[0] <= 0.0);
        let after = self.chords[end..].iter().find(|chord| ahead(chord)[1] >= 0.0);
        [before.map_or(0.0, on_plane), after.map_or(f64::INFINITY, on_plane)]
    }

    /// The parts of segments in some ranges, each with its segment's index. A joint is major if a node that it
    /// replaces was.
    fn parts(&self, ranges: &[[f64; 2]]) -> Vec<(usize, Segment)> {
        let (mut parts, count) = (Vec::new(), self.segments.len());
        let mut passed = ranges.last().map_or(0, |[_, to]| (to.ceil() as usize).saturating_sub(count));
        for &[from, to] in ranges {
            for index in from as usize..to.ceil() as usize {
                let range = [(from - index as f64).max(0.0), (to - index as f64).min(1.0)];
                if range[1] - range[0] > MIN_PART {
                    let is_major = (passed..=index).any(|skipped| self.segments[skipped % count].is_major);
                    parts.push((
                        index % count,
                        Segment { is_major, ..self.segments[index % count].part(range) },
                    ));
                    passed = index + 1;
                }
            }
        }
        parts
    }
}

struct CrossingFinder<'a> {
    chords: &'a [Chord],
    index: PlanIndex,
    /// The length of all the chords before each, and of the backward ones among them.
    lengths: Vec<[f64; 2]>,
}

impl<'a> CrossingFinder<'a> {
    fn new(chords: &'a [Chord]) -> Self {
        let mut lengths = vec![[0.0; 2]];
        for chord in chords {
            let ([all, backward], length) = (lengths[lengths.len() - 1], chord.vector().length());
            lengths.push([all + length, backward + if chord.is_backward { length } else { 0.0 }]);
        }
        Self {
            chords,
            index: PlanIndex::new(chords.iter().map(|chord| chord.ends.map(Vec3Swizzles::xz))),
            lengths,
        }
    }

    /// The two parameters of the first loop that starts on a chord, after the parameter `from`.
    fn first_crossing(&self, first: usize, from: f64) -> Option<[f64; 2]> {
        let chord = &self.chords[first];
        let near = self.index.near(chord.ends.map(Vec3Swizzles::xz), chord.vector().length());
        let crossings = near.filter(|&other| other > first).filter_map(|other| self.crossing([first, other]));
        crossings.filter(|crossing| crossing[0] > from).min_by(|a, b| a[0].total_cmp(&b[0]))
    }

    fn crossing(&self, indices: [usize; 2]) -> Option<[f64; 2]> {
        let pair @ [a, b] = indices.map(|index| &self.chords[index]);
        let backward = self.lengths[indices[1]][1] - self.lengths[indices[0]][1];
        if backward == 0.0 || b.is_backward {
            return None;
        }
        let fractions = nearest_approach((a.ends[0], a.vector()), (b.ends[0], b.vector()))?;
        let gap = (a.ends[0] + a.vector() * fractions[0]).distance(b.ends[0] + b.vector() * fractions[1]);
        let lengths = pair.map(|chord| chord.vector().length());
        // Skew chords may pass each other just beyond an end of each, so the gap is forgiven there.
        let is_on =
            |side: usize| (fractions[side] - 0.5).abs() <= 0.5 + MIN_PART + (gap / lengths[side]).min(0.5);
        let [start, end] =
            [0, 1].map(|side| self.lengths[indices[side]][0] + lengths[side] * fractions[side]);
        let is_loop = end - start <= MAX_LOOP * backward && gap <= MAX_GAP * (end - start);
        (is_on(0) && is_on(1) && is_loop).then(|| [a.parameter(fractions[0]), b.parameter(fractions[1])])
    }
}

/// For two lines, each a point and a vector, the multiples of the vectors at which they are nearest.
fn nearest_approach((a, along_a): (DVec3, DVec3), (b, along_b): (DVec3, DVec3)) -> Option<[f64; 2]> {
    let normal = along_a.cross(along_b);
    let multiples =
        [along_b, along_a].map(|other| (b - a).cross(other).dot(normal) / normal.length_squared());
    multiples.iter().all(|multiple| multiple.is_finite()).then_some(multiples)
}
