//! Where each thing of a frame goes in a saved picture.

use headroom_analysis::Tint;
use headroom_analysis::units::{clock, count, percent};
use headroom_analysis::view::{Amount, Block, BlockState, Frame, Load, Node, PartitionBars, Subject};

use super::pen::{MARGIN, ROW};
use super::{Area, Picture, Shape, WIDTH};

/// Where the nodes and the bars start, to the right of their names.
const LEFT: f64 = 104.0;
const SPAN: f64 = WIDTH - MARGIN - LEFT;
const PLOT_HEIGHT: f64 = 340.0;
const MOST_LIFTED: usize = 3;

/// What a row beneath the nodes says of one.
type Cell<'a> = &'a dyn Fn(&Node) -> Option<String>;

/// The frames stand one above the other, each under its name if it has one.
pub fn draw(frames: &[(&str, &Frame)], title: &str, is_dark: bool) -> Picture {
    let mut picture = Picture::titled(title, is_dark);
    for &(name, frame) in frames {
        if !name.is_empty() {
            picture.description += &format!(" {name}:");
            picture.paragraph(name, 14, 600, "ink");
        }
        let caption = format!("{} {}", clock(frame.caption.at), frame.caption.text);
        picture.description += &format!(" {caption}");
        picture.paragraph(&caption, 14, 400, "ink-2");
        picture.height += ROW;
        match frame.cluster.is_merged() {
            true => picture.loads(frame),
            false => picture.nodes(frame),
        }
        frame.partitions.iter().for_each(|partition| picture.queues(partition, frame));
        picture.height += MARGIN;
    }
    picture.backed()
}

fn hue(tint: Tint) -> String {
    format!("q{}", tint.hue + 1)
}

fn fill(tint: Tint) -> String {
    format!("{}-{}", hue(tint), if tint.is_strong { 'b' } else { 'a' })
}

impl Picture {
    /// Makes room for columns of which `tallest` is the largest size, and `reach` the highest point. Gives their scale.
    fn plot(&mut self, frame: &Frame, tallest: Amount, reach: Amount) -> f64 {
        let scale = PLOT_HEIGHT / reach.max(tallest).max(1) as f64;
        self.height += PLOT_HEIGHT;
        for amount in [0, tallest] {
            let at = (MARGIN, self.height - amount as f64 * scale + 4.0);
            self.label(at, LEFT - MARGIN, &frame.axis.write(amount), 400, "ink-3");
        }
        scale
    }

    fn nodes(&mut self, frame: &Frame) {
        let nodes = &frame.cluster.nodes;
        let top = |node: &Node| {
            let reserved = node.reservation.as_ref().map_or(0, |block| node.size - node.free + block.size);
            reserved.max(node.size + node.overflow())
        };
        let lifted = nodes.iter().map(|node| node.just_killed.len().min(MOST_LIFTED + 1)).max().unwrap_or(0);
        self.height += lifted as f64 * (ROW + 2.0);
        let tallest = nodes.iter().map(|node| node.size).max().unwrap_or(0);
        let scale = self.plot(frame, tallest, nodes.iter().map(top).max().unwrap_or(0));
        let (floor, pitch) = (self.height, (SPAN / nodes.len().max(1) as f64).min(160.0));
        for (index, node) in nodes.iter().enumerate() {
            let (x, width) = (LEFT + index as f64 * pitch, pitch - 6.0);
            let area = |from: Amount, size: Amount| {
                let (y, height) = (floor - (from + size) as f64 * scale, size as f64 * scale);
                Area { x: x + 2.0, y: y + 1.0, width: width - 4.0, height: (height - 2.0).max(height / 2.0) }
            };
            let height = node.size as f64 * scale;
            self.rectangle(Area { x, y: floor - height, width, height }, None, Some("edge"), node.absence.is_some());
            let mut filled = 0;
            for block in &node.containers {
                self.container(block, area(filled, block.size), frame);
                filled += block.size;
            }
            if node.absence.is_none() && node.line.is_none() {
                let stopping = area(filled, node.size - node.free - filled);
                self.rectangle(stopping, Some("sunken"), None, false);
                self.lines_in(stopping, ["stopping", ""], "ink-3");
            }
            if let Some(block) = &node.reservation {
                let area = area(node.size - node.free, block.size);
                self.rectangle(area, None, Some(&hue(block.tint)), true);
                self.lines_in(area, [&block.name(), "reserved"], "ink");
                self.selection(block, area, frame);
            }
            for (place, block) in node.just_killed.iter().take(MOST_LIFTED + 1).enumerate() {
                let y = floor - top(node) as f64 * scale - (place + 1) as f64 * (ROW + 2.0);
                let area = Area { x, y, width, height: ROW };
                let left = node.just_killed.len() - place;
                let words = if place == MOST_LIFTED && left > 1 { format!("{left} more") } else { block.name() };
                self.rectangle(area, None, Some("loss"), false);
                self.lines_in(area, [&format!("×{words}"), ""], "loss");
            }
        }
        let room = |node: &Node| node.absence.clone().unwrap_or_else(|| frame.axis.write(node.free + node.killable));
        let rows: [(&str, Cell<'_>); 6] = [
            ("node", &|node| Some(Subject::Node(node.id).to_string())),
            ("rack", &|node| Some(node.rack.clone())),
            ("label", &|node| Some(node.label.clone()).filter(|label| !label.is_empty())),
            ("room", &|node| Some(room(node))),
            ("in line", &|node| node.line.as_ref().map(|line| (line.first.len() as u32 + line.more).to_string())),
            ("in use", &|node| node.meter.map(|meter| percent(meter.used))),
        ];
        self.height += 4.0;
        for (name, cell) in rows.into_iter().filter(|(_, cell)| nodes.iter().any(|node| cell(node).is_some())) {
            self.height += ROW;
            self.label((MARGIN, self.height), LEFT - MARGIN, name, 400, "ink-3");
            for (index, node) in nodes.iter().enumerate() {
                let at = (LEFT + index as f64 * pitch + 4.0, self.height);
                self.label(
                    at,
                    pitch - 6.0,
                    &cell(node).unwrap_or_default(),
                    if name == "node" { 600 } else { 400 },
                    "ink",
                );
            }
        }
        self.key("Solid: ApplicationMaster. Outlined: marked. Hatched: killable. Dashed: reserved. ×: just gone. Room is free plus killable.");
    }

    fn container(&mut self, block: &Block, area: Area, frame: &Frame) {
        let paint = if block.is_master { hue(block.tint) } else { fill(block.tint) };
        let is_marked = matches!(block.state, BlockState::Marked { .. });
        self.rectangle(area, Some(&paint), is_marked.then_some("ink"), false);
        let state = match block.state {
            BlockState::Marked { .. } => "marked",
            BlockState::New => "new",
            BlockState::Spared => "spared",
            _ if block.is_opportunistic => "opportunistic",
            _ => &block.extras,
        };
        if block.state == BlockState::Killable {
            self.hatch(area);
        }
        self.lines_in(area, [&block.name(), state], if block.is_master { "on-solid" } else { "ink" });
        self.selection(block, area, frame);
    }

    fn selection(&mut self, block: &Block, Area { x, y, width, height }: Area, frame: &Frame) {
        if frame.selection == Some(block.subject) {
            for (x, y, across, down) in [(x - 2.0, y - 2.0, 8.0, 8.0), (x + width + 2.0, y - 2.0, -8.0, 8.0)]
                .into_iter()
                .flat_map(|(x, y, across, down)| [(x, y, across, down), (x, y + height + 4.0, across, -down)])
            {
                let ends = [(x + across, y), (x, y + down)];
                self.shapes.extend(ends.map(|to| Shape::Line { from: (x, y), to, colour: "ink" }));
            }
        }
    }

    fn lines_in(&mut self, area: Area, lines: [&str; 2], colour: &str) {
        for (words, baseline) in
            lines.into_iter().zip([11.5, 24.5]).filter(|&(_, baseline)| baseline + 1.0 <= area.height)
        {
            self.label((area.x + 3.0, area.y + baseline), area.width - 3.0, words, 400, colour);
        }
    }

    fn key(&mut self, words: &str) {
        self.height += 8.0;
        self.paragraph(words, 11, 400, "ink-3");
    }

    /// A column for each node or, in a large cluster, for each tile.
    fn loads(&mut self, frame: &Frame) {
        let cluster = &frame.cluster;
        let groups: Vec<(&str, Vec<&Load>)> = match cluster.tiles.is_empty() {
            true => {
                cluster.racks.iter().map(|it| (&*it.name, it.columns.iter().map(|it| &it.load).collect())).collect()
            }
            false => cluster.tiles.iter().map(|tile| (&*tile.name, vec![&tile.load])).collect(),
        };
        let all = || groups.iter().flat_map(|(_, loads)| loads);
        let tallest = all().map(|load| load.size).max().unwrap_or(0);
        let scale = self.plot(frame, tallest, all().map(|load| load.running()).max().unwrap_or(0));
        let (floor, pitch, mut x) = (self.height, SPAN / all().count().max(1) as f64, LEFT);
        for (name, loads) in &groups {
            self.label((x, floor + ROW), pitch * loads.len() as f64, name, 400, "ink");
            for load in loads {
                let area = |from: Amount, size: Amount| Area {
                    x,
                    y: floor - (from + size) as f64 * scale,
                    width: pitch * 0.85,
                    height: size as f64 * scale,
                };
                self.rectangle(area(0, load.size), Some("sunken"), None, false);
                let mut filled = 0;
                for (amounts, is_strong) in [(&load.used, true), (&load.opportunistic, false)] {
                    for (hue, &amount) in (0..).zip(amounts) {
                        self.rectangle(area(filled, amount), Some(&fill(Tint { hue, is_strong })), None, false);
                        filled += amount;
                    }
                }
                self.hatch(area(filled, load.killable));
                x += pitch;
            }
        }
        self.height += ROW;
        let each = if cluster.tiles.is_empty() { "a node" } else { "a rack, or part of a large one" };
        self.key(&format!("Each column is {each}, with a band for each queue. Hatched: killable."));
    }

    fn queues(&mut self, partition: &PartitionBars, frame: &Frame) {
        const COLUMN: f64 = 68.0;
        const BAR: f64 = SPAN - 5.0 * COLUMN - 16.0;
        let (unit, total) = (frame.axis.unit(partition.total), partition.total.max(1));
        let figures_at = |column: usize| LEFT + BAR + 16.0 + column as f64 * COLUMN;
        self.height += 2.0 * ROW;
        let label = if partition.label.is_empty() { String::new() } else { format!(" with label {}", partition.label) };
        let heading =
            format!("Queues{label}, of {} {}. The tick is the guarantee.", unit.number(partition.total), unit.name);
        self.label((MARGIN, self.height), LEFT + BAR - MARGIN, &heading, 600, "ink");
        for (column, name) in ["Used", "Pending", "Guarantee", "Ideal", "Max"].into_iter().enumerate() {
            self.label((figures_at(column), self.height), COLUMN, name, 400, "ink-3");
        }
        for bar in &partition.bars {
            self.height += ROW + 4.0;
            let (y, indent) = (self.height, f64::from(bar.depth.min(4)) * 6.0);
            let x = |amount: Amount| LEFT + amount.clamp(0, total) as f64 / total as f64 * BAR;
            let area =
                |from: Amount, to: Amount| Area { x: x(from), y: y - 10.0, width: x(to) - x(from), height: 12.0 };
            let held = bar.used - bar.reserved;
            self.label((MARGIN + indent, y), LEFT - MARGIN - indent, &bar.name, 600, &hue(bar.tint));
            self.rectangle(area(0, bar.maximum), Some("sunken"), None, false);
            self.rectangle(area(0, held), Some(&fill(bar.tint)), None, false);
            self.hatch(area(held - bar.killable, held));
            self.rectangle(area(held, bar.used), None, Some(&hue(bar.tint)), true);
            let tick = x(bar.guarantee);
            self.shapes.push(Shape::Line { from: (tick, y - 13.0), to: (tick, y + 5.0), colour: "ink" });
            let figures = [Some(bar.used), Some(bar.pending), Some(bar.guarantee), bar.ideal, Some(bar.maximum)];
            for (column, figure) in figures.into_iter().enumerate() {
                self.label(
                    (figures_at(column), y),
                    COLUMN,
                    &figure.map_or("–".into(), |it| unit.number(it)),
                    400,
                    "ink",
                );
            }
        }
        if partition.left_out > 0 {
            self.key(&format!("and {}, less busy", count(partition.left_out.into(), "more queue")));
        }
    }
}
