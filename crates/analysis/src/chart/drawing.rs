//! The lanes and bars in a viewport. The work follows the number of pixels, not of decisions.

use std::borrow::Cow;

use headroom_scheduler::{AppId, Id, Millis, NodeId, QueueId};

use super::{
    Bar, Chronicle, Drawing, DrawnLane, GRAIN, Grouping, HEAD_HEIGHT, Lane, Life, ROW_HEIGHT, Serial, Viewport,
};
use crate::Tint;
use crate::units::memory;
use crate::view::{Phase, Stretch, Subject};

/// A curve's value is the highest of at most this many changes within its grain.
const MOST_SAMPLED: usize = 16;
/// A life of fewer pixels joins a crowd.
const NARROWEST_BAR: u64 = 4;
const WIDEST_VIEWPORT: u32 = 8192;

/// The borders of a viewport's grains.
struct Grid {
    times: Vec<Millis>,
    serials: Vec<Serial>,
}

impl Chronicle {
    /// With a ghost, each lane also has the use of the ghost's lane of the same name.
    pub fn draw(&self, view: &Viewport, ghost: Option<&Self>) -> Drawing {
        let (grid, ghost) = (self.grid(view), ghost.map(|ghost| (ghost, ghost.grid(view))));
        let (grouping, filter) = (view.lanes.grouping, view.lanes.filter.trim().to_lowercase());
        let (mut drawing, bottom) = (Drawing::default(), view.top.saturating_add(view.height));
        for index in self.lane_order(grouping) {
            if !filter.is_empty() && !self.lane_name(grouping, index).to_lowercase().contains(&filter) {
                continue;
            }
            let (lane, subject) = (&self.lanes[grouping as usize][index], subject(grouping, index));
            let is_open = (grouping == Grouping::Nodes) != view.lanes.toggled.contains(&subject);
            let rows = if is_open { &lane.rows[..] } else { &[] };
            let (top, height) = (drawing.height, HEAD_HEIGHT + ROW_HEIGHT * rows.len() as u32);
            drawing.height += height;
            if top >= bottom || drawing.height <= view.top {
                continue;
            }
            let twin = ghost.as_ref().map(|(ghost, grid)| (*ghost, grid));
            drawing.lanes.push(DrawnLane { top, height, is_open, ..self.draw_head(grouping, index, &grid, twin) });
            let hidden = (view.top.saturating_sub(top + HEAD_HEIGHT) / ROW_HEIGHT) as usize;
            let tops = (top + HEAD_HEIGHT..bottom).step_by(ROW_HEIGHT as usize);
            for (top, row) in tops.zip(rows).skip(hidden) {
                self.draw_row(row, top, view, &grid, &mut drawing.bars);
            }
        }
        drawing
    }

    fn grid(&self, view: &Viewport) -> Grid {
        let grains = u64::from((view.width.min(WIDEST_VIEWPORT) / GRAIN).max(1));
        let span = view.to.saturating_sub(view.from);
        let times: Vec<_> = (0..=grains).map(|grain| view.from + span * grain / grains).collect();
        Grid { serials: times.iter().map(|&at| self.serial_at(at + 1)).collect(), times }
    }

    fn lane_order(&self, grouping: Grouping) -> Vec<usize> {
        match grouping {
            Grouping::Queues => self.leaves.iter().map(|leaf| leaf.index()).collect(),
            _ => (0..self.lanes[grouping as usize].len()).collect(),
        }
    }

    fn lane_name(&self, grouping: Grouping, index: usize) -> Cow<'_, str> {
        match grouping {
            Grouping::Queues => self.queue_paths[QueueId::at(index)].trim_start_matches("root.").into(),
            Grouping::Apps => self.scenario.apps[AppId::at(index)].name.as_str().into(),
            Grouping::Nodes => subject(grouping, index).to_string().into(),
        }
    }

    fn namesake(&self, grouping: Grouping, index: usize, name: &str) -> Option<&Lane> {
        let lanes = &self.lanes[grouping as usize];
        // It is nearly always at the same place, or just before it.
        let mut places = (0..lanes.len().min(index + 1)).rev().chain(index + 1..lanes.len());
        places.find(|&other| self.lane_name(grouping, other) == name).map(|other| &lanes[other])
    }

    fn draw_head(&self, grouping: Grouping, index: usize, grid: &Grid, ghost: Option<(&Self, &Grid)>) -> DrawnLane {
        let (lane, name) = (&self.lanes[grouping as usize][index], self.lane_name(grouping, index));
        let twin = ghost.and_then(|(ghost, grid)| Some((ghost.namesake(grouping, index, &name)?, grid)));
        let (tint, least) = match grouping {
            Grouping::Queues => {
                let guarantee = lane.guarantees.iter().map(|&(_, guarantee)| guarantee).fold(0.0, f32::max);
                (self.wording().queue_tint(QueueId::at(index)), guarantee)
            }
            Grouping::Apps => (self.palette.app(AppId::at(index)), 0.0),
            Grouping::Nodes => (Tint::OTHER, self.scenario.nodes[NodeId::at(index)].size.memory as f32),
        };
        let full = lane.peak.max(least).max(twin.map_or(0.0, |(twin, _)| twin.peak));
        let share = |amount: f32| (amount / full.max(1.0) * 255.0).ceil() as u8;
        let guarantee = |&at: &Millis| {
            share(lane.guarantees[..lane.guarantees.partition_point(|it| it.0 <= at)].last().map_or(0.0, |it| it.1))
        };
        let curve = |lane: &Lane, grid: &Grid| use_by_grain(lane, grid).map(share).collect();
        DrawnLane {
            subject: subject(grouping, index),
            name: name.into_owned(),
            scale: memory(full as i64),
            tint,
            top: 0,
            height: 0,
            is_open: false,
            used: curve(lane, grid),
            guarantee: grid.times[1..].iter().filter(|_| grouping == Grouping::Queues).map(guarantee).collect(),
            ghost: twin.map(|(twin, grid)| curve(twin, grid)).unwrap_or_default(),
            marks: self.thinned(&lane.marks, grid),
            kills: self.thinned(&lane.kills, grid),
        }
    }

    /// The time of the first in every few grains.
    fn thinned(&self, serials: &[Serial], grid: &Grid) -> Vec<Millis> {
        let first_in = |borders: &[Serial]| {
            let first = serials.get(serials.partition_point(|&serial| serial < borders[0]))?;
            (first < borders.last()?).then(|| self.time_of(*first))
        };
        let starts = (0..grid.serials.len()).step_by(4);
        starts.filter_map(|start| first_in(&grid.serials[start..grid.serials.len().min(start + 5)])).collect()
    }

    fn draw_row(&self, row: &[u32], top: u32, view: &Viewport, grid: &Grid, bars: &mut Vec<Bar>) {
        let least = view.to.saturating_sub(view.from) * NARROWEST_BAR / u64::from(view.width.max(1));
        let outlasting = |row: &[u32], serial: Serial| row.partition_point(|&it| self.lives[it as usize].last < serial);
        let mut rest = &row[outlasting(row, self.serial_at(view.from))..];
        while let Some(life) = rest.first().map(|&life| &self.lives[life as usize]) {
            let (from, to) = (self.time_of(life.first), self.time_of(life.last));
            if life.first >= grid.serials[grid.serials.len() - 1] {
                break;
            }
            if to - from >= least {
                bars.push(self.bar(life, top));
                rest = &rest[1..];
                continue;
            }
            let crowd = outlasting(rest, self.serial_at(from + least)).max(1);
            let (to, tint) = (self.time_of(self.lives[rest[crowd - 1] as usize].last), self.palette.app(life.id.app));
            rest = &rest[crowd..];
            match bars.last_mut().filter(|last| last.top == top && last.subject.is_none()) {
                Some(last) if last.tint.hue == tint.hue && from <= last.to + least / NARROWEST_BAR => last.to = to,
                _ if crowd == 1 && rest.first().is_none_or(|&next| self.starts_after(next, to + least)) => {
                    bars.push(self.bar(life, top));
                }
                _ => bars.push(Bar {
                    top,
                    from,
                    to,
                    tint,
                    subject: None,
                    label: String::new(),
                    is_master: false,
                    is_killed: false,
                    stretches: Vec::new(),
                }),
            }
        }
    }

    fn starts_after(&self, life: u32, at: Millis) -> bool {
        self.time_of(self.lives[life as usize].first) > at
    }

    fn bar(&self, life: &Life, top: u32) -> Bar {
        let (from, to) = (self.time_of(life.first), self.time_of(life.last));
        let next = |&serial: &Serial| Some(self.events[serial as usize].next).filter(|&next| next != 0);
        let stretch = |serial: Serial| {
            let phase = self.events[serial as usize].phase.filter(|&phase| phase != Phase::Running)?;
            Some(Stretch { from: self.time_of(serial), to: next(&serial).map_or(to, |next| self.time_of(next)), phase })
        };
        let ending = self.events.get(life.last as usize).map(|event| self.words[usize::from(event.word)]);
        Bar {
            top,
            from,
            to,
            tint: self.palette.app(life.id.app),
            subject: Some(life.id.into()),
            label: format!("{}, {}", self.wording().container_name(life.id), memory(life.memory.into())),
            is_master: life.is_master,
            is_killed: ending == Some("kill"),
            stretches: std::iter::successors(Some(life.first), next).filter_map(stretch).collect(),
        }
    }
}

fn subject(grouping: Grouping, index: usize) -> Subject {
    match grouping {
        Grouping::Queues => Subject::Queue(index as u32),
        Grouping::Apps => Subject::App(index as u32),
        Grouping::Nodes => Subject::Node(index as u32),
    }
}

fn use_by_grain(lane: &Lane, grid: &Grid) -> impl Iterator<Item = f32> {
    let changes_before = |serial: Serial| lane.used.partition_point(|change| change.0 < serial);
    grid.serials.windows(2).map(move |borders| {
        let (start, end) = (changes_before(borders[0]), changes_before(borders[1]));
        let held = &lane.used[start.saturating_sub(1)..end];
        held.iter().rev().step_by(held.len() / MOST_SAMPLED + 1).map(|change| change.1).fold(0.0, f32::max)
    })
}
