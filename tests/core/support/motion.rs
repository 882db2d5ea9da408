//! What every back end must do with previous positions.

use splinebend::{Attribute, Bend, BendId, BendSet, Fill, VertexLayout};

use super::{assert_matches_reference, attribute, line, tube};

pub fn layout() -> VertexLayout {
    VertexLayout::packed(&[Attribute::PreviousPosition, Attribute::Position]).unwrap()
}

/// `update` brings a bend up to date and returns its vertices.
pub fn check(mut update: impl FnMut(&BendSet, BendId) -> Vec<u8>) {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(tube(3, 4, 1.0, 0.5)), set.add_spline(line(3.0)));
    let bend = set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: None })).unwrap();
    let mut frame = |end: Option<[f64; 3]>| {
        if let Some(end) = end {
            set.spline_mut(spline).unwrap().set_position(1, end).unwrap();
        }
        let bytes = update(&set, bend);
        [Attribute::PreviousPosition, Attribute::Position].map(|name| attribute::<3>(&bytes, &layout(), name))
    };

    let [previous, first] = frame(None);
    assert_eq!(previous, first, "the first frame has motion");
    let [previous, second] = frame(Some([3.0, 0.5, 0.0]));
    assert_eq!(previous, first);
    assert_ne!(second, first);
    let [previous, third] = frame(Some([3.0, 0.7, 0.0]));
    assert_eq!(previous, second);
    for _ in 0..2 {
        assert_eq!(frame(None), [third.clone(), third.clone()], "motion outlasts the movement");
    }
    for (length, copies) in [(5.0, 5), (4.0, 4)] {
        let [previous, resized] = frame(Some([length, 0.0, 0.0]));
        assert_eq!(resized.len(), 12 * copies);
        assert_eq!(previous, resized, "a change of copies makes a spike");
    }
}

/// A new mesh or origin shows no motion, though the vertices stay as many and the spline moves too.
pub fn check_resets(mut update: impl FnMut(&BendSet, BendId) -> Vec<u8>) {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(tube(3, 4, 1.0, 0.5)), set.add_spline(line(3.0)));
    let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
    let (mut height, mut last) = (0.0, Vec::new());
    let mut frame = |set: &mut BendSet, is_reset: bool| {
        height += 0.1;
        set.spline_mut(spline).unwrap().set_position(1, [3.0, height, 0.0]).unwrap();
        let bytes = update(set, bend);
        assert_matches_reference(set, bend, &layout(), &bytes);
        let [previous, now] = [Attribute::PreviousPosition, Attribute::Position]
            .map(|name| attribute::<3>(&bytes, &layout(), name));
        assert_ne!(now, last);
        assert_eq!(&previous, if is_reset { &now } else { &last }, "at a height of {height}");
        last = now;
    };

    frame(&mut set, true);
    frame(&mut set, false);
    set.set_mesh(mesh, tube(3, 4, 1.0, 0.25)).unwrap();
    frame(&mut set, true);
    frame(&mut set, false);
    for settings in [[5.0, 0.0, 0.0], [5.0, 0.0, 1.0]].map(|origin| Bend::default().with_origin(origin)) {
        set.set_bend(bend, settings).unwrap();
        frame(&mut set, true);
        set.set_bend(bend, settings.with_start(0.5)).unwrap();
        frame(&mut set, false);
    }
    set.set_bend(bend, Bend::default()).unwrap();
    frame(&mut set, true);
}
