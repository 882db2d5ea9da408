//! The tutorial in the editor, by mouse and keys alone. It leaves a picture of each step in `target/tmp/road-tutorial`.

use image::RgbImage;
use image::imageops::crop_imm;
use serde_json::{Value, json};

use super::{blocks, check_road, folder};
use crate::desktop::{Desktop, NODE, is_marker};

/// The buttons that open menus, and the distance between the rows of a menu, a list or the panel.
const ADD_MESH: [u32; 2] = [36, 41];
const ADD_SPLINE: [u32; 2] = [104, 41];
const ADD_BEND: [u32; 2] = [170, 41];
const ROW: u32 = 24;
/// The row of pixels on which an open menu has its border.
const MENU_TOP: u32 = 51;
/// The first three numbers of a new box.
const WIDTH: [u32; 2] = [1064, 196];
const HEIGHT: [u32; 2] = [1064, 220];
const LENGTH: [u32; 2] = [1064, 244];
const NAME: [u32; 2] = [990, 42];
/// Parts of the screen, as left, top, width and height.
const LIST: [u32; 4] = [0, 62, 200, 400];
const SEARCH_FIELD: [u32; 4] = [920, 78, 300, 24];
const FIRST_VALUE: [u32; 4] = [1040, 114, 200, 20];
const STATUS: [u32; 4] = [0, 780, 600, 18];
const NOTICE: [u32; 4] = [220, 36, 500, 26];
const POINTS: [[u32; 2]; 8] =
    [[330, 620], [520, 600], [720, 540], [690, 410], [480, 380], [420, 260], [600, 200], [790, 190]];

struct Artist {
    desktop: Desktop,
    steps: usize,
}

/// The pixels of the view that are of some colour.
fn count(screen: &RgbImage, is_wanted: fn([u8; 3]) -> bool) -> usize {
    screen
        .enumerate_pixels()
        .filter(|(x, y, pixel)| (220..900).contains(x) && (90..760).contains(y) && is_wanted(pixel.0))
        .count()
}

fn is_grass([red, green, blue]: [u8; 3]) -> bool {
    green > red.saturating_add(15) && green > blue.saturating_add(30)
}

fn is_asphalt(pixel: [u8; 3]) -> bool {
    pixel.iter().all(|value| (60..110).contains(value))
}

/// How many lines of text the list on the left has.
fn listed(screen: &RgbImage) -> usize {
    let has_text = |y: u32| (8..60).any(|x| screen[(x, y)][1] > 120);
    (65..600).filter(|&y| has_text(y) && !(1..6).any(|above| has_text(y - above))).count()
}

impl Artist {
    /// Waits for the outcome of a step, and keeps a picture of it.
    #[track_caller]
    fn sees(&mut self, what: &str, is_seen: impl Fn(&RgbImage) -> bool) {
        self.desktop.until(what, |desktop| is_seen(&desktop.screen()));
        self.steps += 1;
        let folder = format!("{}/road-tutorial", env!("CARGO_TARGET_TMPDIR"));
        std::fs::create_dir_all(&folder).unwrap();
        self.desktop.act("sleep 0.5");
        self.desktop.screen().save(format!("{folder}/{:02} {what}.png", self.steps)).unwrap();
    }

    /// Opens a menu, and clicks the entry whose middle is so far below its first.
    #[track_caller]
    fn choose(&mut self, [x, y]: [u32; 2], below: u32) {
        let entry = [x + 10, 68 + below];
        self.desktop.click([x, y]);
        // An entry lights up under the pointer, once its menu is open and it can be chosen.
        self.desktop.act(&format!("sleep 0.4 mousemove {} {}", entry[0], entry[1]));
        self.desktop.until("the entry lights up", |desktop| {
            let screen = desktop.screen();
            [MENU_TOP, entry[1] - 8].iter().all(|&y| (55..80).contains(&screen[(x + 10, y)][0]))
        });
        self.desktop.act("click 1");
    }

    /// Runs xdotool, and waits for a part of the screen to change. A slow frame could otherwise take two steps at once.
    #[track_caller]
    fn changes(&mut self, [x, y, width, height]: [u32; 4], action: &str) {
        let part = |desktop: &Desktop| crop_imm(&desktop.screen(), x, y, width, height).to_image();
        let before = part(&self.desktop);
        self.desktop.act(action);
        self.desktop.until(&format!("{action:?} has an effect"), |desktop| part(desktop) != before);
    }

    /// Types a number, and waits for the field to be done with it.
    #[track_caller]
    fn set_number(&mut self, field: [u32; 2], keys: &str) {
        self.desktop.type_in(field, &format!("{keys} Return"));
        self.desktop.until("the number is set", |desktop| !desktop.is_typing_at(field));
    }

    /// Adds a box with a name, and with some of its sizes as keys to press.
    fn add_box(&mut self, name: &str, sizes: &[([u32; 2], &str)]) {
        let before = listed(&self.desktop.screen());
        self.choose(ADD_MESH, 2 * ROW);
        self.desktop.until("the box is listed", |desktop| listed(&desktop.screen()) > before);
        self.desktop.click(NAME);
        self.desktop.until("the name is selected", |desktop| {
            desktop.act("key ctrl+a");
            desktop.is_typing_at(NAME)
        });
        self.desktop.act(&format!("type {name}"));
        self.changes(LIST, "key Return");
        for &(field, keys) in sizes {
            self.set_number(field, keys);
        }
    }
}

fn is_selected(screen: &RgbImage, y: u32) -> bool {
    screen[(11, y)][2] > screen[(11, y)][0].saturating_add(60)
}

#[test]
#[ignore = "needs a GPU adapter, Xvfb, xdotool and zenity: run scripts/test"]
fn gpu_a_road_is_made_from_nothing() {
    let folder = folder();
    let desktop = Desktop::running(folder.command().arg("edit").env("HOME", folder.path("")));
    let mut artist = Artist { desktop, steps: 0 };
    artist.sees("an empty scene", |screen| screen[(560, 400)][0] > 150 && listed(screen) == 4);
    artist.desktop.focus();

    artist.choose(ADD_MESH, 106);
    artist.desktop.answer_dialog("hills.png");
    artist.sees("the ground", |screen| count(screen, is_grass) > 50_000);
    artist.choose(ADD_MESH, 0);
    artist.desktop.answer_dialog("tile.obj");
    artist.sees("the tile is listed", |screen| listed(screen) == 6);

    artist.desktop.act("key 7 key Home");
    artist.sees("the ground from above", |screen| count(screen, is_grass) > 250_000);
    artist.changes(NOTICE, "key d");
    for (index, point) in POINTS.into_iter().enumerate() {
        artist.desktop.click(point);
        // The first point is no node yet, and looks just like the mark under the pointer.
        if index == 0 {
            artist.desktop.act("sleep 3");
            continue;
        }
        artist
            .desktop
            .until("the point is added", |desktop| is_marker(&desktop.screen(), POINTS[index - 1], NODE));
    }
    artist.desktop.act("key Return");
    artist.sees("the path", |screen| listed(screen) == 7 && is_marker(screen, POINTS[3], NODE));

    artist.choose(ADD_BEND, 0);
    artist.sees("the road", |screen| count(screen, is_asphalt) > 30_000);
    artist.choose(ADD_SPLINE, 2 * ROW);
    artist.sees("a spline along its edge", |screen| listed(screen) == 9);
    artist.add_box("post", &[(WIDTH, "0 period 2"), (HEIGHT, "2"), (LENGTH, "0 period 2")]);
    artist.choose(ADD_BEND, 3 * ROW);
    artist.sees("the posts", |screen| listed(screen) == 11);

    artist.add_box("rail", &[(WIDTH, "0 period 1"), (HEIGHT, "0 period 3")]);
    artist.changes(SEARCH_FIELD, "key ctrl+f");
    artist.desktop.act("type translate");
    artist.desktop.until("one key is left", |desktop| {
        let screen = desktop.screen();
        (140..400).all(|y| screen[(926, y)] == screen[(926, 700)])
    });
    artist.changes(FIRST_VALUE, "sleep 1 mousemove 926 124 sleep 0.4 click 1");
    artist.set_number([1112, 124], "0 period 8");
    artist.sees("the rail's keys", |screen| listed(screen) == 12);
    artist.choose(ADD_BEND, 4 * ROW);
    artist.sees("the rail", |screen| listed(screen) == 13);

    artist.desktop.act("key ctrl+z");
    artist.sees("the rail is undone", |screen| listed(screen) == 12);
    artist.desktop.act("key ctrl+shift+z");
    artist.sees("the rail is redone", |screen| listed(screen) == 13);

    let (moved, first_bend) = ([600, 160], 312);
    artist.desktop.drag(POINTS[6], moved);
    artist.sees("the road follows a drag", |screen| is_asphalt(screen[(600, 148)].0));
    artist.changes(STATUS, "mouseup 1");
    artist.desktop.click([400, 622]);
    artist.sees("a click on the road selects its bend", |screen| is_selected(screen, first_bend));

    artist.desktop.act("key ctrl+s");
    artist.desktop.answer_dialog("road");
    artist.desktop.until("it is saved", |desktop| desktop.title().starts_with("road.json"));
    artist.desktop.act("key ctrl+b");
    artist.sees("it is baked", |_| folder.path("road.glb").exists());
    artist.desktop.act("key ctrl+q");
    artist.desktop.until("it closes unasked", |desktop| desktop.outcome() == Some(true));

    check_road(&folder, 1);
    let saved: Value = serde_json::from_slice(&folder.read("road.json")).unwrap();
    let page: Value = serde_json::from_str(blocks("json").next().unwrap()).unwrap();
    assert_eq!(
        (&saved["ground"], &saved["meshes"], &saved["bends"][0]),
        (&json!("hills"), &page["meshes"], &page["bends"][0])
    );
    assert_eq!(saved["splines"]["path"]["nodes"].as_array().unwrap().len(), POINTS.len());
}
