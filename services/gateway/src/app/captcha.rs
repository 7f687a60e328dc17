//! The picture of a captcha: letters of a font of our own, each turned and bent by chance.

use std::f32::consts::TAU;

use rand::random_range;

const LETTERS: usize = 6;
const WIDTH: usize = 240;
const HEIGHT: usize = 80;

/// Strokes through points on a grid 4 wide and 6 high. Letters that look alike are left out.
const FONT: [(char, &str); 20] = [
    ('A', "06 20 46, 14 34"),
    ('C', "41 30 10 01 05 16 36 45"),
    ('E', "40 00 06 46, 03 33"),
    ('F', "40 00 06, 03 33"),
    ('H', "00 06, 40 46, 03 43"),
    ('J', "20 40 45 36 16 05"),
    ('K', "00 06, 40 03 46"),
    ('L', "00 06 46"),
    ('M', "06 00 24 40 46"),
    ('N', "06 00 46 40"),
    ('P', "06 00 30 41 42 33 03"),
    ('R', "06 00 30 41 42 33 03, 23 46"),
    ('T', "00 40, 20 26"),
    ('U', "00 05 16 36 45 40"),
    ('W', "00 16 22 36 40"),
    ('X', "00 46, 40 06"),
    ('Y', "00 23 40, 23 26"),
    ('3', "01 10 30 41 42 33 13, 33 44 45 36 16 05"),
    ('6', "30 10 01 05 16 36 45 44 33 03"),
    ('9', "16 36 45 41 30 10 01 02 13 43"),
];

type Point = (f32, f32);

pub fn letters(key: blake3::Hash) -> String {
    key.as_bytes()[..LETTERS].iter().map(|byte| FONT[usize::from(*byte) % FONT.len()].0).collect()
}

/// One bit for each pixel, so that a PNG of it is small and quick to make.
struct Canvas {
    rows: [[u8; WIDTH / 8]; HEIGHT],
    wave: (f32, f32),
}

impl Canvas {
    fn line(&mut self, (x0, y0): Point, (x1, y1): Point, pen: usize) {
        let steps = (x1 - x0).abs().max((y1 - y0).abs()).ceil().max(1.0);
        for step in 0..=steps as usize {
            let along = step as f32 / steps;
            let (x, y) = (x0 + (x1 - x0) * along, y0 + (y1 - y0) * along);
            let left = (x + 2.0 * (y / 9.0 + self.wave.0).sin()) as usize;
            let top = (y + 4.0 * (x / 19.0 + self.wave.1).sin()) as usize;
            for row in self.rows.iter_mut().skip(top).take(pen) {
                (left..WIDTH.min(left + pen)).for_each(|x| row[x / 8] &= !(0x80 >> (x % 8)));
            }
        }
    }

    fn letter(&mut self, strokes: &str, (left, middle): Point) {
        let ((sin, cos), scale) = (random_range(-0.3_f32..0.3).sin_cos(), random_range(5.6..6.8));
        let place = |point: &str| {
            let [x, y] = [(0, 2.0), (1, 3.0)]
                .map(|(at, centre)| f32::from(point.as_bytes()[at] - b'0') - centre);
            let (x, y) = (x * scale + random_range(-1.0..1.0), y * scale + random_range(-1.0..1.0));
            (left + x * cos - y * sin, middle + x * sin + y * cos)
        };
        for stroke in strokes.split(',') {
            let points: Vec<Point> = stroke.split_whitespace().map(place).collect();
            points.array_windows().for_each(|[from, to]| self.line(*from, *to, 4));
        }
    }
}

pub fn draw(letters: &str) -> Result<Vec<u8>, png::EncodingError> {
    let wave = (random_range(0.0..TAU), random_range(0.0..TAU));
    let mut canvas = Canvas { rows: [[0xff; WIDTH / 8]; HEIGHT], wave };
    let shapes = letters.chars().filter_map(|letter| FONT.iter().find(|(it, _)| *it == letter));
    for (index, (_, strokes)) in shapes.enumerate() {
        canvas.letter(
            strokes,
            (28.0 + 36.0 * index as f32 + random_range(-2.0..2.0), random_range(31.0..45.0)),
        );
    }
    for _ in 0..2 {
        canvas.line((0.0, random_range(15.0..65.0)), (WIDTH as f32, random_range(15.0..65.0)), 2);
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header()?.write_image_data(canvas.rows.as_flattened())?;
    Ok(file)
}
