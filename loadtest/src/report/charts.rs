//! Line charts, laid out for an SVG whose plot is `WIDTH` by `HEIGHT`.

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 220.0;

type Series = Vec<(&'static str, Vec<(f64, f64)>)>;

pub struct Chart {
    pub title: &'static str,
    /// Each with its name and its `points` attribute.
    pub lines: Vec<(&'static str, String)>,
    /// Each with its position and its label.
    pub x_ticks: Vec<(i64, String)>,
    pub y_ticks: Vec<(i64, String)>,
}

/// Round figures from 0 to at least `most`.
fn ticks(most: f64) -> Vec<f64> {
    let most = most.max(1.0);
    let power = 10_f64.powf((most / 5.0).log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power * 5.0 >= most).unwrap_or(10.0)
            * power;
    (0..=(most / step).ceil() as u32)
        .map(|index| (f64::from(index) * step * 10.0).round() / 10.0)
        .collect()
}

fn most(series: &Series, axis: fn(&(f64, f64)) -> f64) -> f64 {
    series.iter().flat_map(|(_, points)| points).map(axis).fold(0.0, f64::max)
}

impl Chart {
    pub fn over_time(title: &'static str, series: Series) -> Self {
        let x_ticks = ticks(most(&series, |point| point.0))
            .into_iter()
            .map(|secs| (secs, format!("{secs} s")));
        Self::new(title, x_ticks.collect(), series)
    }

    /// A point's x is the index of its label.
    pub fn over_labels(title: &'static str, labels: &[&str], series: Series) -> Self {
        Self::new(
            title,
            (0..).map(f64::from).zip(labels.iter().map(ToString::to_string)).collect(),
            series,
        )
    }

    fn new(title: &'static str, x_ticks: Vec<(f64, String)>, series: Series) -> Self {
        let y_ticks = ticks(most(&series, |point| point.1));
        let (right, top) =
            (x_ticks.last().map_or(1.0, |tick| tick.0), y_ticks.last().copied().unwrap_or(1.0));
        let (x, y) =
            (|value: f64| value / right * WIDTH, |value: f64| HEIGHT - value / top * HEIGHT);
        let lines =
            series.into_iter().filter(|(_, points)| points.len() > 1).map(|(name, points)| {
                (
                    name,
                    points
                        .iter()
                        .map(|point| format!("{:.1},{:.1} ", x(point.0), y(point.1)))
                        .collect(),
                )
            });
        Self {
            title,
            lines: lines.collect(),
            x_ticks: x_ticks.into_iter().map(|(value, label)| (x(value) as i64, label)).collect(),
            y_ticks: y_ticks
                .into_iter()
                .map(|value| (y(value) as i64, value.to_string()))
                .collect(),
        }
    }
}
